import { accessSync, constants } from 'node:fs';
import { resolve } from 'node:path';
import type { ShellFacts } from '../../../core/shell.js';
import type { SimpleCommand } from '../../syntax/command.js';
import { type Disk, Unknowable } from '../disk.js';

/** These change what a program is, or what it or the shell does. */
const STEERING =
  /^(.*PATH|(cd|f)?path|IFS|HOME|(OLD)?PWD|ENV|POSIXLY_CORRECT|.*(PAGER|EDITOR)|(GIT|LD|DYLD|XDG)_.*|(BASH|GLOB|PERL|SHELL).*)$/;
const MOST_FOLDERS = 8;

interface Frame {
  /** Where the shell may be, as it spells it, the likeliest first. Empty when that is unknown. */
  folders: string[];
  /** Undefined for a value that is unknown. */
  variables: Map<string, string | undefined>;
}

/** The folder and the variables of a shell and its subshells, as a line goes on. */
export class ShellState {
  private readonly facts: ShellFacts;
  private readonly disk: Disk;
  private readonly isChain: boolean;
  private readonly frames = new Map<number, Frame>();

  constructor(facts: ShellFacts, disk: Disk, isChain: boolean) {
    this.facts = facts;
    this.disk = disk;
    this.isChain = isChain;
    this.frames.set(0, { folders: [facts.cwd], variables: new Map() });
  }

  foldersOf(command: SimpleCommand): (string | undefined)[] {
    const { folders } = this.frameOf(command.context.subshells);
    return folders.length === 0 || command.context.elsewhere ? [undefined] : folders;
  }

  variable(name: string, command: SimpleCommand, folder: string | undefined): string | undefined {
    if (name === 'PWD') return folder;
    const { variables } = this.frameOf(command.context.subshells);
    if (!variables.has(name)) return /^(OLDPWD|_)$/.test(name) ? undefined : this.facts.environment[name];
    // Whether a new shell inherits it depends on an export.
    return command.context.wrappers.some(({ script }) => script) ? undefined : variables.get(name);
  }

  assign(name: string, value: string | undefined, command: SimpleCommand): void {
    if (STEERING.test(name) || name in this.facts.environment) throw new Unknowable(`it sets ${name}`);
    this.ownFrame(command).variables.set(name, value);
  }

  isSure({ context }: SimpleCommand): boolean {
    return !context.conditional || this.isChain;
  }

  /** `destination` gives the argument of the `cd` as it reads in a folder. */
  changeFolder(command: SimpleCommand, destination: (from: string | undefined) => string): void {
    const origins = this.foldersOf(command);
    const frame = this.ownFrame(command);
    frame.folders = [];
    if (command.context.inLoop) throw new Unknowable('it changes folder in a loop');
    const reached = new Set(origins.flatMap((from) => this.foldersAfter(destination(from), from, command)));
    if (reached.size > MOST_FOLDERS) throw new Unknowable('the folder that it runs in is unknown');
    frame.folders = [...reached];
  }

  private foldersAfter(path: string, from: string | undefined, command: SimpleCommand): string[] {
    const isSearched = this.facts.environment.CDPATH && !/^\.{0,2}(\/|$)/.test(path);
    if (isSearched || /^[-+]|^$/.test(path) || from === undefined)
      throw new Unknowable(`where cd ${path} leads is unknown`);
    const logical = resolve(from, path);
    const real = this.disk.resolve(logical, '/', true);
    const physical = this.disk.resolve(path, from, true);
    const isFolder = this.disk.kindAt(real) === 'folder';
    // A CDPATH that is not exported, or an option such as cdable_vars, may find it somewhere else.
    if (!isFolder) throw new Unknowable(`there is no folder ${path}`);
    const mayStay = !this.isChain && (!this.isSure(command) || this.disk.isGuess(real) || path.includes('..'));
    if (!this.disk.isGuess(real)) accessSync(real, constants.X_OK);
    return [logical, ...(physical === real ? [] : [physical]), ...(mayStay ? [from] : [])];
  }

  /** zsh runs the end of a pipeline in the shell itself, and fish all of it. */
  private ownFrame({ context }: SimpleCommand): Frame {
    const isFish = this.facts.program === 'fish' && !context.wrappers.some(({ script }) => script);
    if (context.input.pipedFrom.length > 0 || (isFish && context.subshells.length > 0)) {
      throw new Unknowable('shells differ on what outlasts a pipe');
    }
    return this.frameOf(context.subshells);
  }

  private frameOf(subshells: number[]): Frame {
    const id = subshells.at(-1) ?? 0;
    const known = this.frames.get(id);
    if (known) return known;
    const { folders, variables } = this.frameOf(subshells.slice(0, -1));
    const frame = { folders, variables: new Map(variables) };
    this.frames.set(id, frame);
    return frame;
  }

  /** A loop enters its subshells anew on each turn. */
  forgetSubshellsOf(commands: SimpleCommand[], outer: SimpleCommand): void {
    for (const { context } of commands) {
      for (const id of context.subshells.slice(outer.context.subshells.length)) this.frames.delete(id);
    }
  }
}
