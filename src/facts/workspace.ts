import { basename, join, relative, resolve } from 'node:path';
import { Visibility } from '../command/risk/visibility.js';
import { homeFolder } from '../config/paths.js';
import type { Environment } from '../core/shell.js';
import { walk } from '../files/walk.js';
import { realPath, targetStats } from '../system/names.js';
import { projectRoot } from '../system/project.js';
import { FOREIGN, smallText } from './sources.js';

const MAX_FILES = 5000;
const MAX_WALK_MS = 300;
const MAX_READ_MS = 500;

/** What a model may see unasked from one folder, for one request. Every fact is found through this. Paths are absolute. */
export class Workspace {
  readonly cwd: string;
  /** Absent in the home folder and above it. */
  readonly root: string | undefined;
  readonly environment: Environment;
  readonly signal: AbortSignal;
  private seen: Visibility | undefined;
  /** Known once `files` has been asked. */
  isPartlyListed = false;
  private walked: Promise<string[]> | undefined;

  constructor(cwd: string, environment: Environment, signal: AbortSignal) {
    this.cwd = realPath(cwd) ?? cwd;
    this.root = projectRoot(this.cwd, homeFolder(environment));
    this.environment = environment;
    this.signal = signal;
  }

  /** Made late, since most requests name no file. */
  get visibility(): Visibility {
    this.seen ??= new Visibility(this.cwd, this.environment);
    return this.seen;
  }

  pathOf(name: string, from = this.cwd): string {
    return resolve(
      from,
      name.replace(/^~(?=\/|$)/, () => homeFolder(this.environment)),
    );
  }

  /** As a command in the working folder would name it. */
  nameOf(path: string): string {
    return relative(this.cwd, path) || '.';
  }

  /** Undefined for what is missing, hidden, or neither of the two. */
  kindOf(path: string): 'file' | 'folder' | undefined {
    const stats = targetStats(path);
    if (stats?.isDirectory()) return this.visibility.whyHidden(path, 'names') ? undefined : 'folder';
    return stats?.isFile() && !this.visibility.whyHidden(path, 'file') ? 'file' : undefined;
  }

  /** The project's own, the shallowest first. Of a large one, only those that are found quickly. */
  files(): Promise<string[]> {
    this.walked ??= this.listFiles();
    return this.walked;
  }

  /** The one file of the project whose path ends so. */
  async onlyFile(ending: string): Promise<string | undefined> {
    const [found, other] = (await this.files()).filter((path) => path.endsWith(`/${ending}`));
    return found && !other && this.kindOf(found) === 'file' ? found : undefined;
  }

  /** Undefined for a file that is hidden, empty, large or not text. */
  async linesOf(path: string): Promise<string[] | undefined> {
    const text = this.kindOf(path) === 'file' ? await smallText(path) : '';
    return text ? text.replace(/\n$/, '').split('\n') : undefined;
  }

  /** As many of the files as can be read quickly. */
  async *read(paths: readonly string[]): AsyncGenerator<[path: string, lines: string[]]> {
    const deadline = performance.now() + MAX_READ_MS;
    for (const [index, path] of paths.entries()) {
      this.signal.throwIfAborted();
      // A busy machine must not change what is found in a small project.
      if (index > 100 && performance.now() > deadline) return;
      const lines = await this.linesOf(path);
      if (lines) yield [path, lines];
    }
  }

  private async listFiles(): Promise<string[]> {
    const { root, signal } = this;
    const files: string[] = [];
    if (!root) return files;
    const deadline = performance.now() + MAX_WALK_MS;
    try {
      for await (const batch of walk(root, { signal })) {
        for (const { path, kind } of batch) {
          if (kind === 'file' && !FOREIGN.test(path) && !basename(path).includes('.min.')) files.push(join(root, path));
        }
        this.isPartlyListed = files.length > MAX_FILES || (files.length > 100 && performance.now() > deadline);
        if (this.isPartlyListed) break;
      }
    } catch {
      signal.throwIfAborted();
      this.isPartlyListed = true;
    }
    return files;
  }
}
