import { posix } from 'node:path';
import type { Environment } from '../../core/shell.js';
import { readUserFile } from '../../system/read-file.js';
import { isSecretName } from '../risk/credentials.js';
import { lastingAssignments } from '../risk/variables.js';
import type { Assignment, SimpleCommand, Word, WordPart } from '../syntax/command.js';
import { readFlags } from '../syntax/flags.js';
import { parseCommandLine } from '../syntax/parse.js';
import { plainWord } from '../syntax/word.js';

/** Stands in a text for what is known only once the line runs. */
export const UNKNOWN = '\0';

const MAX_FILE_MB = 5;
const IS_ADDRESS = /^[\w+:-]+:\/\/|\b(?:host|dbname|service)=/;
/** Their output is taken for exports, and may name any target. */
const SETS_ANYTHING = /^(?:eval|export)$/;

interface Value {
  text: string | undefined;
  isExported: boolean;
}

/** The variables, folder and files that one command of a line would find. Its methods give changed copies. */
export class Situation {
  /** Absent on another machine, where no file can be looked at. */
  folder: string | undefined;
  /** False where the shell's present exports are not known. */
  isSure: boolean;
  private environment: Environment;
  private values: ReadonlyMap<string, Value> = new Map();
  private exportsAll = false;
  private isClouded = false;

  constructor(environment: Environment, folder: string | undefined, isSure: boolean) {
    this.environment = environment;
    this.folder = folder;
    this.isSure = isSure;
  }

  /** An exported variable. An empty one counts as unset. */
  variable(name: string): string | undefined {
    const own = this.values.get(name);
    if (own) return (own.isExported && own.text) || undefined;
    return this.isClouded && name !== 'HOME' ? UNKNOWN : this.environment[name] || undefined;
  }

  /** Like `variable`, less the doubt that an `eval` casts on all of them. */
  plainVariable(name: string): string | undefined {
    return this.copy({ isClouded: false }).variable(name);
  }

  /** Empty for a file that is absent or cannot be read. */
  read(path: string): string {
    if (this.folder === undefined || path.includes(UNKNOWN)) return '';
    try {
      return readUserFile(this.resolve(path), MAX_FILE_MB) ?? '';
    } catch {
      return '';
    }
  }

  resolve(path: string): string {
    return posix.resolve(
      this.folder ?? '/',
      path.replace(/^~(?=\/|$)/, () => this.variable('HOME') ?? UNKNOWN),
    );
  }

  /** The words as the program gets them. */
  expand(words: readonly Word[]): Word[] {
    return words.flatMap((word) => {
      const [only, more] = word.parts;
      const isSplit = only?.kind === 'variable' && !only.quoted && !more;
      return (isSplit ? this.textOf(word).split(/\s+/).filter(Boolean) : [this.textOf(word)]).map(plainWord);
    });
  }

  in(folder: string | undefined): Situation {
    return this.folder === undefined ? this : this.copy({ folder });
  }

  /** As the command itself finds it, given the situation of the shell or wrapper that starts it. */
  within({ program, args, assignments }: SimpleCommand): Situation {
    let here = assignments.reduce<Situation>((now, { name, values }) => now.set(name, values[0], true), this);
    if (program === 'env') {
      const flags = readFlags(args, { values: '-u --unset -C --chdir' });
      if (flags.has('-i --ignore-environment'))
        here = new Situation({ HOME: this.variable('HOME') }, this.folder, true);
      for (const { text } of flags.valuesOf('-u --unset')) here = here.set(text, undefined, true);
    }
    if (program === 'aws-vault') {
      const [, profile] = readFlags(args, { values: '-d --duration --region' }).operands;
      here = here.set('AWS_VAULT', profile, true).set('AWS_ACCESS_KEY_ID', plainWord(UNKNOWN), true);
    }
    return /^(?:sudo|doas|su|runuser)$/.test(program ?? '') ? here.copy({ isSure: false }) : here;
  }

  /** Each way that the command may leave its shell: one for each value of a loop's variable. */
  after(command: SimpleCommand, mayReadFiles = true): Situation[] {
    const { program = '', args } = command;
    const { operands, has } = readFlags(args);
    if (program === 'unset') return [operands.reduce<Situation>((now, { text }) => now.set(text, undefined), this)];
    if (program === 'set') return [this.afterSet(command)];
    if ((program === 'source' || program === '.') && mayReadFiles) return [this.afterSourcing(operands[0])];
    const isComputed = (word: Word): boolean => /^(?:output|unknown)$/.test(word.parts[0]?.kind ?? '');
    if (SETS_ANYTHING.test(program) && (command.script ?? operands).some(isComputed)) {
      return [this.copy({ isClouded: true })];
    }
    const isExport = program === 'export' || (Boolean(program) && has('-x'));
    const named = isExport ? operands.filter(({ text }) => this.values.has(text)) : [];
    const start = named.reduce<Situation>((now, { text }) => now.set(text, plainWord(now.valueOf(text)), true), this);
    const assign = (all: Situation[], { name, values }: Assignment): Situation[] =>
      all.flatMap((now) => values.map((value) => now.set(name, value, isExport)));
    return lastingAssignments(command).reduce(assign, [start]);
  }

  /** fish's `set -x NAME VALUE`, or the `set -a` of the others. */
  private afterSet({ args }: SimpleCommand): Situation {
    const { operands, has } = readFlags(args, { values: '-o' });
    const [name, value] = operands;
    if (name && has('-e --erase') && !value && !name.text.startsWith('+')) return this.set(name.text, undefined);
    if (name && value) return this.set(name.text, value, has('-x --export'));
    return has('-a') || args.some(({ text }) => text === 'allexport') ? this.copy({ exportsAll: true }) : this;
  }

  private afterSourcing(file: Word | undefined): Situation {
    const path = file ? this.textOf(file) : '';
    const script = path && this.read(path);
    // A Python environment that this very line makes names no target.
    if (!script)
      return this.folder === undefined || path.endsWith('/bin/activate') ? this : this.copy({ isClouded: true });
    const steps = parseCommandLine(script).commands.filter(({ context }) => !context.inFunction);
    return steps.reduce<Situation>((now, step) => now.after(step, false).at(-1) ?? now, this);
  }

  private set(name: string, value: Word | undefined, isExport = false): Situation {
    const wasExported = this.values.get(name)?.isExported ?? this.environment[name] !== undefined;
    const entry = { text: value && this.textOf(value), isExported: isExport || wasExported || this.exportsAll };
    return this.copy({ values: new Map(this.values).set(name, entry) });
  }

  private textOf({ parts }: Word): string {
    return parts.map((part) => this.textOfPart(part)).join('');
  }

  private textOfPart(part: WordPart): string {
    if (part.kind === 'text' || part.kind === 'glob') return part.text;
    if (part.kind === 'tilde') return part.user ? UNKNOWN : this.valueOf('HOME');
    if (part.kind !== 'variable') return UNKNOWN;
    const value = part.name === 'PWD' ? (this.folder ?? UNKNOWN) : this.valueOf(part.name);
    // A password in the wrong place must not become a name on the card.
    return isSecretName(part.name) && !IS_ADDRESS.test(value) ? UNKNOWN : value;
  }

  /** One that is not exported may still be set in the user's shell. */
  private valueOf(name: string): string {
    return this.values.has(name) ? (this.values.get(name)?.text ?? '') : (this.variable(name) ?? UNKNOWN);
  }

  private copy(changes: object): Situation {
    return Object.assign(new Situation(this.environment, this.folder, this.isSure), this, changes);
  }
}
