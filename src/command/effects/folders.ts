import { resolve } from 'node:path';
import { homeFolder } from '../../config/paths.js';
import type { ShellFacts } from '../../core/shell.js';
import type { Call } from '../risk/call.js';
import type { SimpleCommand } from '../syntax/command.js';
import { expand, isFolder, realPathOf } from './expand.js';

const MAX_FOLDERS = 16;

/** Follows `cd` through a line, by what is on disk now. */
export class FolderTracker {
  /** A `cd` has led to a folder that cannot be known beforehand. */
  isLost = false;
  private readonly facts: ShellFacts;
  private readonly bySubshell = new Map<number, string[]>();

  constructor(facts: ShellFacts) {
    this.facts = facts;
  }

  /** Each folder that the command may run in, the likeliest first. */
  foldersOf({ context }: SimpleCommand): string[] {
    return [0, ...context.subshells].map((id) => this.bySubshell.get(id)).findLast(Boolean) ?? [this.facts.cwd];
  }

  /** `calls` are the readings of one `cd`. */
  follow(command: SimpleCommand, calls: Call[]): void {
    const from = this.foldersOf(command);
    const reached = calls.flatMap((call) => from.map((folder) => this.destinations(call, folder)));
    const found = reached.flatMap((paths) => (paths.some(isFolder) ? paths.filter(isFolder) : paths));
    const mayStay = command.context.conditional || !reached.every((paths) => paths.some(isFolder));
    const folders = [...new Set([...found, ...(mayStay ? from : [])])];
    // A `cd` that is a function, as zoxide's, may jump to any folder with a like name.
    const mayJump = this.facts.functions.has('cd') && this.facts.program !== 'fish' && !found.some(isFolder);
    this.isLost ||= mayJump || folders.length > MAX_FOLDERS || reached.some((paths) => paths.length === 0);
    this.bySubshell.set(command.context.subshells.at(-1) ?? 0, folders.slice(0, MAX_FOLDERS));
  }

  private destinations({ program, args: { operands } }: Call, folder: string): string[] {
    const { environment, cdPath = environment.CDPATH?.split(':') ?? [] } = this.facts;
    const [word, home] = [operands[0], homeFolder(environment)];
    if (!word) return program === 'cd' ? [home] : [];
    if (/^[-+]\d*$/.test(word.text)) return [];
    const searched = /^\.\.?(\/|$)/.test(word.text) ? [] : cdPath.map((base) => resolve(folder, base));
    const bases = this.facts.program === 'zsh' ? [folder, ...searched] : [...searched, folder];
    // `..` after a link goes back the way it came, unless the shell is set to follow the disk.
    return bases
      .flatMap((base) => expand(word, base, home).paths)
      .flatMap((path) => [resolve(path), ...(path.includes('..') ? [realPathOf(path) ?? path] : [])]);
  }
}
