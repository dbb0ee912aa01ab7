import { chmod, mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { shippedFile } from '../../config/paths.js';
import { Failure } from '../../core/failure.js';
import type { Environment } from '../../core/shell.js';
import { type Confinement, confinementOn, type Mount } from '../../sandbox/confinement.js';
import { isWithin, resolveLinks } from '../../system/paths.js';
import { trustedPath } from '../../system/programs.js';
import { runProgram } from '../../system/run.js';
import { userName } from '../../system/user-name.js';

export const COMMAND_TIMEOUT_MS = 20_000;
const ENV = '/usr/bin/env';
const MAX_OUTPUT_BYTES = 1024 * 1024;

/** In blocks of 1,024 bytes. */
const MAX_FILE_BLOCKS = 64 * 1024;

/**
 * Each is mounted alone, and their parent never. A command could otherwise swap one for a link to any folder of the
 * machine, which the next command would then have mounted.
 */
const FOLDERS = ['project', 'home', 'tmp', 'testbed', 'own'];

const OWN = '/var/panemate';
const OWN_FOLDERS = ['XDG_STATE_HOME', 'XDG_CACHE_HOME', 'XDG_RUNTIME_DIR', 'TMPDIR'];

export interface Layout {
  /** One more folder shows both as /testbed and as ./testbed. */
  testbed?: boolean;
  variables?: Environment;
  /** More of this machine that commands may read. Linux only. */
  readOnly?: readonly string[];
  /** The same name gives the same folder, which prompts mention. One sandbox at a time may have it. */
  name?: string;
  /** Commands can start a sandbox of their own, as a rehearsal does. Root's then run as `daemon`. */
  nests?: boolean;
}

export interface Ran {
  /** Absent when it was ended. */
  exitCode?: number;
  output: string;
}

/** A scratch tree, and the only way to run something in it. */
export class Sandbox {
  readonly root: string;
  readonly cwd: string;
  readonly environment: Environment;
  private readonly mounts: Mount[];
  private readonly confinement: Confinement;
  private readonly hostPath: string;

  /** Throws when commands cannot be confined. */
  static async open(environment: Environment, layout: Layout = {}): Promise<Sandbox> {
    if (layout.testbed && process.platform !== 'linux') {
      throw new Failure('failed', 'A suite needs Linux: its tasks use /testbed and the GNU tools.');
    }
    // The model reads this path in every request, so it is short.
    const root = await realpath(await (layout.name ? emptyFolder(`/tmp/pm-${layout.name}`) : mkdtemp('/tmp/pm-')));
    try {
      // `daemon` must get through it to the folders inside.
      if (layout.nests && process.geteuid?.() === 0) await chmod(root, 0o711);
      const sandbox = new Sandbox(root, environment, layout);
      await sandbox.prove();
      return sandbox;
    } catch (error) {
      await rm(root, { recursive: true, force: true });
      throw error;
    }
  }

  private constructor(root: string, environment: Environment, { testbed, variables, readOnly, nests }: Layout) {
    this.root = root;
    this.cwd = join(root, 'project');
    const [home, tmp] = [join(root, 'home'), join(root, 'tmp')];
    const aliases = testbed ? ['/testbed', join(this.cwd, 'testbed')] : [];
    this.mounts = [
      { host: tmp, inside: process.platform === 'linux' ? '/tmp' : tmp },
      ...[this.cwd, home].map((host) => ({ host, inside: host })),
      ...aliases.map((inside) => ({ host: join(root, 'testbed'), inside })),
    ];
    this.confinement = confinementOn(process.platform, this.mounts, this.cwd, readOnly, nests);
    this.hostPath = trustedPath(environment);
    this.environment = {
      ...variables,
      PATH: this.confinement.path,
      HOME: home,
      USER: nests && process.geteuid?.() === 0 ? 'daemon' : userName(),
      TMPDIR: this.mounts[0]?.inside,
      SHELL: '/bin/bash',
      LANG: process.platform === 'linux' ? 'C.UTF-8' : 'en_US.UTF-8',
      TERM: 'dumb',
    };
  }

  /** The program and arguments that run `argv` in the sandbox. */
  wrap(argv: readonly string[]): [string, string[]] {
    const limited = `ulimit -f ${MAX_FILE_BLOCKS}; exec "$@"`;
    const confined = [ENV, `PATH=${this.environment.PATH}`, 'bash', '-c', limited, 'bash', ...argv];
    return [ENV, [`PATH=${this.hostPath}`, ...this.confinement.prefix, ...confined]];
  }

  /**
   * Runs panemate itself, with its own files where no task looks. Unlike a command it has the network, to reach the model.
   * It needs a layout that `nests`.
   */
  runOwn(args: readonly string[], variables: Environment, signal: AbortSignal): ReturnType<typeof runProgram> {
    const mounts = [...this.mounts, { host: join(this.root, 'own'), inside: OWN }];
    const { prefix } = confinementOn('linux', mounts, this.cwd, [shippedFile('.'), process.execPath], true);
    const program = [process.execPath, shippedFile('bin/panemate.js'), ...args];
    const folders = Object.fromEntries(OWN_FOLDERS.map((name) => [name, OWN]));
    const confined = [...prefix.toSpliced(-1, 0, '--share-net'), ENV, `PATH=${this.environment.PATH}`, ...program];
    const environment = { ...this.environment, ...folders, ...variables };
    return runProgram(ENV, [`PATH=${this.hostPath}`, ...confined], { cwd: this.cwd, environment, signal });
  }

  async run(command: string): Promise<Ran> {
    const [file, args] = this.wrap(['bash', '-c', command]);
    let output = '';
    const { status } = await runProgram(file, args, {
      cwd: this.cwd,
      environment: this.environment,
      timeoutMs: COMMAND_TIMEOUT_MS,
      maxBytes: MAX_OUTPUT_BYTES,
      onOutput: (text) => (output += text),
    });
    return { exitCode: status, output: output.replace(/\r?\n$/, '') };
  }

  /** Empties the tree, and writes these files. Their names are relative to the working folder. */
  async reset(files: Readonly<Record<string, string>> = {}): Promise<void> {
    for (const name of FOLDERS) {
      await remove(join(this.root, name));
      await mkdir(join(this.root, name));
    }
    for (const [name, content] of Object.entries(files)) {
      const path = this.onHost(resolve(this.cwd, name)) as string;
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, content);
    }
  }

  /** The file that a command in `cwd` would mean by `path`, if it is in the tree, links followed. */
  async locate(path: string, cwd: string): Promise<string> {
    const named = this.onHost(resolve(cwd, path.replace(/^(~|\$HOME)(?=\/|$)/, this.environment.HOME ?? '')));
    const real = named && resolveLinks(named);
    if (real && this.mounts.some(({ host }) => isWithin(real, host))) return real;
    throw new Failure('failed', `${path} is outside the working folder, ${this.cwd}. Use run_command for it.`);
  }

  close(): Promise<void> {
    return remove(this.root);
  }

  private onHost(path: string): string | undefined {
    const mount = this.mounts.findLast(({ inside }) => isWithin(path, inside));
    return mount && mount.host + path.slice(mount.inside.length);
  }

  /** A sandbox that does not start, or that shows a file beside the mounts, is none. */
  private async prove(): Promise<void> {
    await this.reset();
    await writeFile(join(this.root, 'outside'), '');
    const { exitCode, output } = await this.run('touch inside && ! cat ../outside 2>/dev/null');
    if (exitCode === 0) return;
    const cause = output.trim().split('\n')[0] || 'it does not hold';
    throw new Failure(
      'failed',
      `eval runs a model's commands only in a sandbox, and none works here: ${cause}. ${this.confinement.cure}`,
    );
  }
}

async function emptyFolder(path: string): Promise<string> {
  await remove(path);
  await mkdir(path, { mode: 0o700 });
  return path;
}

async function remove(path: string): Promise<void> {
  const removeAll = (): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 3 });
  await removeAll().catch(async () => {
    // A command has locked a folder. chmod follows no links on its way down.
    await runProgram('chmod', ['-R', 'u+rwX', path], { environment: process.env });
    await removeAll();
  });
}
