import { readFile, stat } from 'node:fs/promises';
import { parseCommandLine } from '../command/syntax/parse.js';
import { locate } from './gate/locate.js';
import type { Verdict } from './gate/verdict.js';
import type { TurnScope } from './scope.js';

const MAX_FILE_BYTES = 1_000_000;
const MAX_WORDS = 16;
const IN_PLACE = /^-(?:[a-zA-Z]*i|-in-place)/;

/**
 * `sed -i` succeeds when its pattern matches nothing, and a model then reports the change as made. Called before a line
 * that edits named files in place. The function that it returns adds to the verdict if they stayed as they were.
 */
export async function watchEdit(
  command: string,
  scope: TurnScope,
): Promise<((verdict: Verdict) => Promise<Verdict>) | undefined> {
  const all = parseCommandLine(command).commands;
  const commands = all.filter(
    ({ program = '', args }) => /^(?:g?sed|perl)$/.test(program) && args.some(({ text }) => IN_PLACE.test(text)),
  );
  const words = [...new Set(commands.flatMap(({ args }) => args.map(({ text }) => text)))];
  const isOnlyEdit = commands.length === all.length;
  const mayMove =
    all.some(({ program = '' }) => /^(?:cd|pushd|popd|ssh)$/.test(program)) ||
    commands.some(({ context }) => context.remote);
  if (!commands[0] || mayMove || words.length > MAX_WORDS) return undefined;
  const readAll = (): Promise<(Buffer | undefined)[]> =>
    Promise.all(words.map((name) => bytesOf(name, scope).catch(() => undefined)));
  const before = await readAll();
  const files = words.filter((_, index) => before[index]);
  // After its first file, a word that cannot be read here may be a glob, which hides others.
  const areAllKnown = commands.every(({ args }) => {
    const isFile = args.map(({ text }) => files.includes(text));
    return isFile.includes(true) && !isFile.slice(isFile.indexOf(true)).includes(false);
  });
  if (!areAllKnown) return undefined;
  return async (verdict) => {
    // The user may have edited the line into another.
    const isAsWritten = isOnlyEdit
      ? /^(?:\[It was corrected.*\n)?\[no output\]/.test(verdict.output)
      : !verdict.output.startsWith('[The user edited');
    if (verdict.exitCode !== 0 || !isAsWritten) return verdict;
    const after = await readAll();
    if (before.some((bytes, index) => bytes && !after[index]?.equals(bytes))) return verdict;
    const fact = `${files.join(' and ')} did not change`;
    const output = `${verdict.output}\n[${fact}. Either nothing matched, or it was so already. Look at the file.]`;
    return {
      ...verdict,
      summary: `${verdict.summary}, but ${fact}`,
      output,
      changedNothing: isOnlyEdit || verdict.changedNothing,
    };
  };
}

async function bytesOf(name: string, scope: TurnScope): Promise<Buffer | undefined> {
  const { path } = await locate(name, { scope, place: await scope.shell.place() });
  const stats = await stat(path);
  return stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFile(path) : undefined;
}
