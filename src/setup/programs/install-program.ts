import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { dataFolder, PRIVATE_FOLDER } from '../../config/paths.js';
import { Failure } from '../../core/failure.js';
import type { Environment } from '../../core/shell.js';
import { OFFLINE_REASON } from '../../outbound/outbound.js';
import { isExecutable } from '../../system/programs.js';
import type { SetupContext } from '../context.js';
import { installOllamaRelease } from './ollama-release.js';
import { findInstalled, linksFolder } from './program-path.js';
import { runStep } from './run-step.js';

export type Program = 'tmux' | 'ollama' | 'bubblewrap';

const commandOf = (program: Program): string => (program === 'bubblewrap' ? 'bwrap' : program);

interface Source {
  /** Ends the sentence "Install it ...". */
  how: string;
  /** Resolves to the path of the program. `folder` is where it may put its files. */
  install(folder: string, context: SetupContext): Promise<string | undefined>;
}

const BY_HAND: Readonly<Record<Program, string>> = {
  tmux: 'Install it (`sudo apt install tmux`, `brew install tmux`), or use `ask`, which needs none.',
  bubblewrap: 'Install it (`sudo apt install bubblewrap`) to have commands rehearsed. All else works without.',
  ollama: 'Install it from https://ollama.com/download, or set OLLAMA_HOST to a server that is running.',
};

/** Offers each way that this machine has to install a program without root, until one works. Resolves to its path. */
export async function installProgram(program: Program, context: SetupContext): Promise<string> {
  const { environment, guide, settings } = context;
  if (settings.offline)
    throw new Failure(
      'failed',
      `${program} is not installed, and was not downloaded: ${OFFLINE_REASON}. ${BY_HAND[program]}`,
    );
  const folder = join(dataFolder(environment), 'programs', program);
  for (const { how, install } of sourcesOf(program, environment)) {
    if (!(await guide.offer(`${program} is not installed. Install it ${how}?`))) break;
    // What an interrupted install left behind would stop the next.
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(dirname(folder), { recursive: true, mode: PRIVATE_FOLDER });
    try {
      const path = await install(folder, context);
      if (!path || !isExecutable(path)) throw new Failure('failed', `That left no ${program} to run.`);
      const links = linksFolder(environment);
      const found = findInstalled(commandOf(program), environment) ?? link(path, join(links, commandOf(program)));
      const hint = dirname(found) === links ? ' To run it yourself, add that folder to your PATH.' : '';
      guide.say(`Installed ${found}.${hint}`);
      return found;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      guide.say(error.message);
    }
  }
  throw new Failure('failed', `${program} is not installed. ${BY_HAND[program]}`);
}

function sourcesOf(program: Program, environment: Environment): Source[] {
  const sources: Source[] = [];
  const brew = findInstalled('brew', environment);
  if (brew) {
    sources.push({
      how: 'with Homebrew',
      install: (_, context) =>
        runStep(brew, ['install', program], context).then(() => findInstalled(commandOf(program), environment)),
    });
  }
  for (const manager of ['micromamba', 'conda'] as const) {
    // Their shell set-up often puts only a function in the shell, and the program's path in a variable.
    const path = findInstalled(manager, environment) ?? environment[manager === 'conda' ? 'CONDA_EXE' : 'MAMBA_EXE'];
    if (!path) continue;
    sources.push({
      how: `from conda-forge with ${manager}`,
      async install(folder, context) {
        await runStep(
          path,
          ['create', '-y', '-p', folder, '--override-channels', '-c', 'conda-forge', program],
          context,
        );
        return join(folder, 'bin', commandOf(program));
      },
    });
  }
  const pixi = findInstalled('pixi', environment);
  if (pixi) {
    sources.push({
      how: 'from conda-forge with pixi',
      async install(folder, context) {
        const inFolder = { ...context, environment: { ...environment, PIXI_HOME: folder } };
        await runStep(pixi, ['global', 'install', '--channel', 'conda-forge', program], inFolder);
        return join(folder, 'envs', program, 'bin', commandOf(program));
      },
    });
  }
  if (program === 'ollama') sources.push({ how: "from Ollama's own release", install: installOllamaRelease });
  return sources;
}

function link(target: string, path: string): string {
  mkdirSync(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
  rmSync(path, { force: true });
  symlinkSync(target, path);
  return path;
}
