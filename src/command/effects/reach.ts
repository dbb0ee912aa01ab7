import { basename, dirname } from 'node:path';
import { homeFolder } from '../../config/paths.js';
import type { ShellFacts } from '../../core/shell.js';
import { statsAt } from '../../system/names.js';
import { childOf } from '../../system/paths.js';
import { type Call, callOf, programIn } from '../risk/call.js';
import { argumentsOf } from '../risk/rate-line.js';
import { firstSite } from '../risk/site.js';
import { readingsOf, variablesOf } from '../risk/variables.js';
import type { CommandLine, SimpleCommand, Word } from '../syntax/command.js';
import { parseCommandLine } from '../syntax/parse.js';
import { commandsIn, plainWord, wordOf } from '../syntax/word.js';
import { expand, isFolder, realPathOf } from './expand.js';
import { FolderTracker } from './folders.js';
import * as programs from './programs.js';

export interface NamedPath {
  /** With no link in it, but for its last part. */
  path: string;
  /**
   * `target`: all of it may change. `entry`: it may change, but not what is in it. `folder`: something in it may
   * change. `mention`: it is only an argument.
   */
  role: 'target' | 'entry' | 'folder' | 'mention';
  /** A file may appear beside it under a like name, as `a.log.gz` does. */
  hasSiblings?: boolean;
  /** A write may go through a link that is in it. */
  followsLinks?: boolean;
}

/** Where a line may change files. What it did change is observed afterwards. */
export interface Reach {
  cwd: string;
  paths: NamedPath[];
  /** The folders in which it runs something that may change any file, such as a script. */
  openIn: string[];
  /** Nothing but `paths` can change, as in an edit, so the project needs no checkpoint. */
  isExact?: boolean;
  /** What a rehearsal of the line changed, each folder before what is in it. */
  touched?: string[];
  /** It starts work that goes on apart from the shell, where it cannot be followed. */
  detaches?: boolean;
  /** Why no copy of files could take it back. */
  outOfReach?: string;
  /** What `rm` is given. Undefined when that is known only in part. */
  deletions?: { path: string; isRecursive: boolean }[];
}

const AS_ANOTHER_USER = /^(sudo|doas|pkexec|run0|su|runuser)$/;
const DETACHERS = /^(setsid|nohup|disown|daemonize|screen|at|batch|systemd-run)$/;
const FILTERS = /^(head|tail|sort|uniq|grep)$/;
const PATH_IN_TEXT = /(?<![\w:./-])(?:~|\.\.)?\/[^\s'"`:;,()<>|&=]+/g;
const SINKS = /^\/dev\/(null|zero|tty|std(in|out|err)|fd\/\d+|(tcp|udp)\/.*)$/;
const MAX_MENTIONS = 200;

/** Runs no part of the line. */
export function reachOf(command: string, facts: ShellFacts): Reach {
  return new ReachFinder(parseCommandLine(command, facts.aliases), facts).find();
}

/** As `cat .netrc` does, which is no `read` only for what it shows. */
export function changesNothing({ paths, openIn, outOfReach }: Reach): boolean {
  return paths.length + openIn.length === 0 && !outOfReach;
}

class ReachFinder {
  private readonly reach: Reach;
  private readonly line: CommandLine;
  private readonly facts: ShellFacts;
  private readonly tracker: FolderTracker;
  private readonly variables: Map<string, Word[]>;
  /** The paths that earlier commands may make. Null once some cannot be named, as gzip's cannot. */
  private coming: string[] | null = [];
  private folders: string[] = [];
  private mentions = 0;
  /** What the line has made a link to, or has moved or copied and is one. A path may then lead elsewhere than now. */
  private readonly linked: Word[] = [];
  /** What the line has done so far that can add to what a later `rm` finds. */
  private earlier: 'writes' | 'moves' | undefined;

  constructor(line: CommandLine, facts: ShellFacts) {
    [this.line, this.facts, this.tracker, this.variables] = [
      line,
      facts,
      new FolderTracker(facts),
      new Map(variablesOf(line)),
    ];
    this.reach = { cwd: realPathOf(facts.cwd) ?? facts.cwd, paths: [], openIn: [], deletions: [] };
  }

  find(): Reach {
    const { line, reach, tracker } = this;
    this.folders = [this.facts.cwd];
    if (line.errors.length + line.doubts.length > 0) this.giveUpOnTargets();
    for (const command of line.commands) {
      this.folders = tracker.foldersOf(command);
      if (command.context.remote) reach.outOfReach ??= 'it runs on another machine, or in a container';
      else this.lookAt(command);
      const made = reach.paths.filter(({ role, followsLinks }) => followsLinks && role !== 'mention');
      this.coming = made.some(({ role, hasSiblings }) => hasSiblings || role === 'folder')
        ? null
        : made.map(({ path }) => path);
    }
    if (tracker.isLost && reach.paths.length + reach.openIn.length > 0) {
      reach.outOfReach ??= 'the folder that it moves to is known only as it runs';
      reach.deletions = undefined;
    }
    return reach;
  }

  private lookAt(command: SimpleCommand): void {
    for (const { effect, target } of command.redirects) {
      if (effect === 'overwrite' || effect === 'append') this.add(this.read([target], command).flat(), 'target');
      if (effect !== 'duplicate' && this.linked.length > 0) this.open();
    }
    if (!command.name) this.expandVariables(command);
    if (!command.name) return;
    const calls = this.read([command.name, ...argumentsOf(command)], command).map(([name, ...words]) =>
      callOf(name ? programIn(name) : '', words, command, firstSite()),
    );
    if (/^(cd|pushd|popd)$/.test(command.program ?? '')) this.tracker.follow(command, calls);
    else for (const call of calls) this.lookAtCall(call);
  }

  /** In `for f in *.txt`, the value of `$f.bak` is each file's name with `.bak` after it, and no pattern. */
  private expandVariables({ assignments }: SimpleCommand): void {
    const [folder = this.facts.cwd] = this.folders;
    const namesOf = (word: Word): Word[] => {
      const { paths, maybe, unknownIn } = this.expand(word, folder);
      if (unknownIn || !word.parts.some(({ kind }) => kind === 'glob')) return [word];
      const isRelative = word.parts[0]?.kind !== 'tilde' && !word.text.startsWith('/');
      return [...paths, ...maybe].map((path) => plainWord(isRelative ? path.slice(childOf(folder, '').length) : path));
    };
    for (const { name } of assignments) this.variables.set(name, (this.variables.get(name) ?? []).flatMap(namesOf));
  }

  private lookAtCall(call: Call): void {
    const { command, program, args } = call;
    if (AS_ANOTHER_USER.test(program) && process.getuid?.() !== 0) {
      this.reach.outOfReach ??= `${program} runs it as another user`;
    }
    this.reach.detaches ||= DETACHERS.test(program) || undefined;
    const outOfReach = programs.whyOutOfReach(call);
    this.reach.outOfReach ??= outOfReach;
    const [written, searched] = [programs.writtenBy(call), programs.searchedBy(call)];
    const followsLinks = !programs.actsOnLinks(call);
    this.add(written, programs.isShallow(call) ? 'entry' : 'target', {
      followsLinks,
      hasSiblings: programs.makesSiblings(call),
    });
    this.add(searched, 'folder', { followsLinks: program !== 'find' });
    this.addTransfer(call);
    if (program === 'rm' || program === 'unlink') this.addDeletions(written, args.has('-r -R --recursive'));
    else if (program === 'mv' || program === 'ln') this.earlier = 'moves';
    else if (!command.wraps && !programs.onlyReads(call)) this.earlier ??= 'writes';
    if (outOfReach || (command.wraps && program !== 'env' && program !== 'find')) return;

    const name = command.name?.text ?? '';
    const isOwnProgram =
      (name.includes('/') && !/^(\/usr)?\/bin\/\w+$/.test(name)) ||
      (this.facts.functions.has(name) && !(this.facts.program === 'fish' && programs.onlyReads(call)));
    const isDiverted = (this.linked.length > 0 || command.context.elsewhere) && !programs.onlyReads(call);
    if (isOwnProgram || isDiverted || !programs.isSelfContained(call)) {
      this.open();
      this.mention([...call.words, ...command.assignments.flatMap(({ values }) => values)]);
    } else if (args.has('-C --chdir') && program === 'env') this.mention(call.words);
    const sources = programs.transfersOf(call)?.sources ?? [];
    const isLink = (word: Word): boolean =>
      this.folders.some((folder) => this.expand(word, folder).paths.some((path) => statsAt(path)?.isSymbolicLink()));
    if (program === 'ln' || sources.some(isLink)) this.linked.push(...sources);
  }

  /** Into a folder, only the names that arrive are changed. */
  private addTransfer(call: Call): void {
    const transfer = programs.transfersOf(call);
    if (!transfer) return;
    const { sources, target } = transfer;
    const hasSiblings = programs.makesSiblings(call);
    if (call.program === 'mv') this.add(sources, 'target', { followsLinks: false });
    for (const folder of this.folders) {
      const from = sources.map((word) => this.expand(word, folder));
      const { paths } = this.expand(target, folder);
      const into = paths.length === 1 && !call.args.has('-T --no-target-directory --parents') && paths.find(isFolder);
      const isWhole = from.some(({ paths, unknownIn }) => unknownIn || paths.some((path) => /\/\.?$/.test(path)));
      if (!into || isWhole) this.add([target], into ? 'folder' : 'target', { hasSiblings }, [folder]);
      if (!into) continue;
      const names = from.flatMap(({ paths, maybe }) => [...paths, ...maybe].map((path) => basename(path)));
      for (const name of names.filter((name) => name !== '.'))
        this.addPath(childOf(into, name), 'target', { hasSiblings });
      // `ln -n` replaces a link to a folder.
      if (realPathOf(into, false) !== realPathOf(into)) this.addPath(into, 'target', { followsLinks: false });
    }
  }

  private add(words: Word[], role: NamedPath['role'], manner: Manner = {}, folders = this.folders): void {
    for (const word of words.filter(({ parts }) => parts[0]?.kind !== 'pipe')) {
      for (const folder of folders) {
        const { paths, maybe, unknownIn } = this.expand(word, folder);
        for (const path of [...paths, ...maybe]) this.addPath(path, role, manner);
        if (unknownIn === true) this.addOrigins(word, folder, manner);
        else if (unknownIn) this.addPath(unknownIn, 'folder', { followsLinks: manner.followsLinks });
      }
    }
  }

  /** For a word that `find` fills in, or that is cut from a loop's variable, as `${name%.txt}.md` is. */
  private addOrigins(word: Word, folder: string, { followsLinks }: Manner): void {
    const [first] = word.parts;
    const [lister, ...filters] = commandsIn(wordOf(word.parts.slice(0, 1)));
    const isFound = lister?.program === 'find' && filters.every(({ program }) => FILTERS.test(program ?? ''));
    if (isFound)
      this.add(this.read(programs.startsOf(lister.args), lister).flat(), 'folder', { followsLinks }, [folder]);
    else this.open();
    const values = first?.kind === 'unknown' ? (this.variables.get(first.name ?? '') ?? []) : [];
    for (const path of values.flatMap((value) => this.expand(value, folder).paths))
      this.addPath(dirname(path), 'mention');
    if (!isFound)
      this.mention([
        ...commandsIn(word).flatMap(({ args }) => args),
        ...values.flatMap(commandsIn).flatMap(({ args }) => args),
      ]);
  }

  private addPath(named: string, role: NamedPath['role'], { followsLinks = true, hasSiblings }: Manner = {}): void {
    if (SINKS.test(named)) return;
    for (const path of new Set([realPathOf(named, false), realPathOf(named, followsLinks || role === 'folder')])) {
      if (path && !SINKS.test(path)) this.reach.paths.push({ path, role, hasSiblings, followsLinks });
    }
  }

  private mention(words: Word[]): void {
    for (const word of words) {
      const inner = word.text.match(PATH_IN_TEXT) ?? [];
      const own = word.text.startsWith('-') ? word.text.split('=').slice(1, 2).map(plainWord) : [word];
      for (const each of [...own, ...inner.filter((text) => text !== word.text).map(plainWord)]) {
        if (++this.mentions > MAX_MENTIONS) return;
        const paths = this.folders.flatMap((folder) => this.expand(each, folder).paths);
        for (const path of paths) this.addPath(path, 'mention', { hasSiblings: true });
      }
    }
  }

  private addDeletions(words: Word[], isRecursive: boolean): void {
    for (const word of words) {
      const { paths, unknownIn, isRough } = this.expand(word, this.folders[0] ?? this.facts.cwd);
      const mayComeToBe = this.earlier === 'moves' || (this.earlier && !paths.every((path) => statsAt(path)));
      if (unknownIn || isRough || mayComeToBe) this.reach.deletions = undefined;
      for (const path of paths) this.reach.deletions?.push({ path: realPathOf(path, false) ?? path, isRecursive });
    }
  }

  private giveUpOnTargets(): void {
    this.open();
    this.reach.deletions = undefined;
  }

  private open(): void {
    this.mention(this.linked);
    const folders = this.folders.flatMap((folder) => realPathOf(folder) ?? []);
    this.reach.openIn = [...new Set([...this.reach.openIn, ...folders])];
  }

  private read(words: Word[], command: SimpleCommand): Word[][] {
    const environment = { ...this.facts.environment, HOME: homeFolder(this.facts.environment) };
    return readingsOf(words, command, this.variables, environment);
  }

  private expand(word: Word, folder: string): ReturnType<typeof expand> {
    return expand(word, folder, homeFolder(this.facts.environment), this.coming);
  }
}

interface Manner {
  followsLinks?: boolean;
  hasSiblings?: boolean;
}
