import type { TurnScope } from '../../agent/scope.js';
import type { NamedFile } from '../../files/text-file.js';
import { describeGuess } from '../../system/text.js';

const toldByThread = new WeakMap<TurnScope['thread'], Set<string>>();

/** The user hears of a guess at a file's encoding, once in a conversation. */
export function tellingOfGuess<File extends NamedFile>(file: File, { thread, emit }: TurnScope): File {
  const told = toldByThread.get(thread) ?? new Set();
  toldByThread.set(thread, told);
  function onGuess(encoding: string): void {
    if (!told.has(file.path)) emit({ type: 'notice', message: describeGuess(file.name, encoding) });
    told.add(file.path);
  }
  return { ...file, onGuess };
}
