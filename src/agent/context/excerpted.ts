import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { homeFolder } from '../../config/paths.js';
import type { CommandRecord } from '../../core/shell.js';
import type { TurnScope } from '../scope.js';

/** Programs that print a part of a file. */
const EXCERPTER = /(?:^|[\s|;&(/])(?:head|tail|g?sed|g?awk|[ef]?grep|rg|ag|cut|jq|yq|diff)\s/;
/** A file's name, as grep or a diff prints it. */
const NAMED_IN_OUTPUT = /(?<=^\+\+\+ b\/)\S{1,200}|^[\w./-]{1,200}(?=:)/gm;
const MOST_NAMES = 100;
const MOST_BYTES = 512 * 1024;

type Ran = Pick<CommandRecord, 'command' | 'output'> & { cwd?: string };

/** `sed -n 12p app.yaml` prints a value without its name. The file still has both, so the vault learns from that. */
export async function learnFromExcerpted(
  { command, output, cwd }: Ran,
  { vault, environment = {} }: TurnScope,
): Promise<void> {
  if (!cwd || !output.trim() || !EXCERPTER.test(command)) return;
  const [{ parseCommandLine }, { loadTextFile }] = await Promise.all([
    import('../../command/syntax/parse.js'),
    import('../../files/text-file.js'),
  ]);
  const { commands } = parseCommandLine(command);
  const words = commands.flatMap(({ args, redirects }) => [...args, ...redirects.map(({ target }) => target)]);
  const names = new Set([...words.map(({ text }) => text), ...(output.match(NAMED_IN_OUTPUT) ?? [])]);
  const expand = (name: string): string => name.replace(/^(?:~|\$HOME)(?=\/)/, () => homeFolder(environment));
  const folder = resolve(
    cwd,
    ...commands.flatMap(({ program, args }) => (program === 'cd' ? expand(args[0]?.text ?? '') : [])),
  );
  let room = MOST_BYTES;
  for (const name of [...names].slice(0, MOST_NAMES)) {
    const path = resolve(folder, expand(name));
    const size = (await stat(path).catch(() => undefined))?.size;
    if (!size || size > room) continue;
    const file = await loadTextFile({ name, path }).catch(() => undefined);
    if (!file) continue;
    room -= size;
    vault.learn(file.text, output);
  }
}
