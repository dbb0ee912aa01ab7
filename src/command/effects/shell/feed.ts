import type { SimpleCommand } from '../../syntax/command.js';
import type { Call } from '../call.js';
import { Unknowable } from '../disk.js';
import { search } from '../programs/find.js';

/** These treat each file alike, however many they get at once, and make none that find could then meet. */
const FILE_BY_FILE = /^(rm|rmdir|unlink|chmod|touch|truncate|g?sed|perl)$/;

/** The files that `find -exec` or `find | xargs` gives to a command. */
export function fedFiles(command: SimpleCommand, callOf: (find: SimpleCommand) => Call, generous: boolean): string[] {
  const { fedBy, wrappers } = command.context;
  const unknown = new Unknowable(`its files come from ${fedBy?.program}`);
  if (!fedBy || wrappers.at(-1) !== fedBy || !FILE_BY_FILE.test(command.program ?? '')) throw unknown;
  const isPiped = fedBy.program === 'xargs';
  const { pipedFrom, file, text } = fedBy.context.input;
  const source = isPiped ? pipedFrom[0] : fedBy;
  if (source?.program !== 'find' || source.context.fedBy) throw unknown;
  const flags = isPiped ? fedBy.args.map((word) => word.text) : [];
  const isPlainPipe =
    pipedFrom.length === 1 && !file && !text && source.redirects.every(({ descriptor }) => descriptor === 2);
  if (isPiped && !(isPlainPipe && flags.every((flag) => /^(-[0r]+|--null|--no-run-if-empty)$/.test(flag))))
    throw unknown;
  const call = callOf(source);
  // The command changes what such a test would see of a folder.
  const words = call.args.map((word) => word.text);
  if (words.includes('-depth') && words.some((word) => /^-(empty|size|mtime|mmin)$/.test(word))) throw unknown;
  const isNulSeparated = flags.some((flag) => /0|null/.test(flag));
  if (isPiped && words.includes('-print0') !== isNulSeparated) throw unknown;
  const action = isPiped ? (isNulSeparated ? '-print0' : '-print') : '-exec';
  const files = [...search(call)]
    .filter((found) => (generous ? found.possibleActions : found.actions).has(action))
    .map(({ shown }) => shown);
  const split = isPiped && !isNulSeparated && files.find((name) => /[\s'"\\]/.test(name));
  if (split) throw new Unknowable(`xargs would split the name ${split}`);
  return files;
}
