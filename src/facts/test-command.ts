import { delimiter } from 'node:path';
import { findExecutable } from '../command/preflight/executables.js';
import { namesInFolder } from '../system/names.js';
import { isWithin, selfAndAncestors } from '../system/paths.js';
import { quotePosix } from '../terminal/subprocess/quoting.js';
import { smallText } from './sources.js';
import { findToolchains } from './toolchains.js';
import type { Workspace } from './workspace.js';

/** The command that runs the tests of the nearest folder that has any, as it is typed in the working folder. */
export async function testCommand(workspace: Workspace): Promise<string | undefined> {
  const { cwd, root } = workspace;
  for (const folder of [...selfAndAncestors(cwd)].filter((at) => root && isWithin(at, root))) {
    const names = namesInFolder(folder).filter((name) => /^[\w.-]+$/.test(name));
    const commands = (await findToolchains(folder, names)).flatMap(({ commands }) => commands);
    const declared = commands.find((command) => /\b(?:py|c)?test\b/.test(command));
    const isMissing =
      declared === 'pytest' && !findExecutable(declared, (workspace.environment.PATH ?? '').split(delimiter));
    const found = declared && !isMissing ? declared : ((await byTestFiles(folder, names)) ?? declared);
    if (found) return folder === cwd ? found : `(cd ${quotePosix(workspace.nameOf(folder))} && ${found})`;
  }
  return undefined;
}

/** For a project with tests and no manifest. */
async function byTestFiles(folder: string, names: readonly string[]): Promise<string | undefined> {
  const below = names.includes('tests') ? namesInFolder(`${folder}/tests`).map((name) => `tests/${name}`) : [];
  const python = [...names, ...below].find((name) => /(?:^|\/)test\w*\.py$/.test(name));
  if (!python) return names.some((name) => /(?:^|\.)test\.[cm]?js$/.test(name)) ? 'node --test' : undefined;
  const text = await smallText(`${folder}/${python}`);
  if (text.includes('unittest')) return `python3 -m unittest${python.includes('/') ? ' discover -s tests' : ''}`;
  return /^def test/m.test(text) && !text.includes('__main__') ? 'python3 -m pytest' : `python3 ${quotePosix(python)}`;
}
