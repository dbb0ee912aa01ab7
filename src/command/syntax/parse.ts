import {
  type Command,
  forEachChild,
  type Assignment as ParsedAssignment,
  type ParsedScript,
  type Word as ParsedWord,
  type Pipeline,
  parse,
  type Redirection,
  type SyntaxNode,
  type TestBinaryExpression,
} from 'unbash';
import { expandAlias, mayUseGlobalAlias } from './aliases.js';
import { expandBraces } from './braces.js';
import type { Assignment, CommandLine, Context, SimpleCommand, Word } from './command.js';
import { commentsIn } from './comments.js';
import { decodePart, decodeWord, type WordScope } from './decode.js';
import { deeper, LimitPassed, type Position, refuseManySubstitutions, within } from './position.js';
import { decodeRedirect, redirected } from './redirects.js';
import { textPart, withPlaceholder, wordOf } from './word.js';
import { unwrap, type Wrapped } from './wrappers.js';

export const MAX_LENGTH = 100_000;
export const MAX_COMMANDS = 1000;
export const MAX_WORDS = 10_000;

/** Lists every simple command in a line of bash, without running anything. Never throws. */
export function parseCommandLine(source: string, aliases?: ReadonlyMap<string, string>): CommandLine {
  const walk = new Walk();
  const context: Context = { wrappers: [], aliases: [], subshells: [], input: { pipedFrom: [] } };
  try {
    if (source.length > MAX_LENGTH) throw new LimitPassed(`longer than ${MAX_LENGTH} characters`);
    refuseManySubstitutions(source);
    walk.visit(parse(source), { context, source, inLine: true, aliases, depth: 0 });
  } catch (error) {
    if (!(error instanceof LimitPassed || error instanceof RangeError)) throw error;
    walk.line.errors.push(error instanceof LimitPassed ? error.message : 'nested too deeply');
    walk.line.cutShort = true;
  }
  return walk.line;
}

class Walk {
  readonly line: CommandLine = {
    commands: [],
    errors: [],
    doubts: [],
    functions: [],
    arithmeticNames: [],
    comments: [],
  };
  private subshellCount = 0;
  private wordCount = 0;

  visit(node: SyntaxNode, at: Position): void {
    const children = (position: Position): void => forEachChild(node, (child) => this.visit(child, position));
    switch (node.type) {
      case 'Script':
        this.script(node, at);
        break;
      case 'Statement':
        children(node.background ? within(this.subshell(at), { background: true }) : at);
        break;
      case 'AndOr':
        for (const [index, part] of node.commands.entries()) {
          this.visit(part, index ? within(at, { conditional: true }) : at);
        }
        break;
      case 'Pipeline':
        this.pipeline(node, at);
        break;
      case 'Command':
        this.command(node, at);
        break;
      case 'Redirected':
        this.visit(node.command, this.redirectOnly(node.redirects, at));
        break;
      case 'If':
      case 'Case':
        forEachChild(node, (child) => {
          const isFirstTest = node.type === 'If' && child === node.clause;
          this.visit(child, isFirstTest ? at : within(at, { conditional: true }));
        });
        break;
      case 'For':
      case 'Select': {
        const values = node.wordlist?.flatMap((word) => this.words(word, at)) ?? [
          wordOf([{ kind: 'unknown', text: '$@' }]),
        ];
        this.add([], { assignments: [{ name: node.name.value, values }] }, within(at, { inLoop: true }));
        this.visit(node.body, within(at, { inLoop: true }));
        break;
      }
      case 'While':
        children(within(at, { inLoop: true }));
        break;
      case 'ArithmeticFor':
        for (const part of [node.initialize, node.test, node.update]) if (part) this.evaluate(part, at);
        this.visit(node.body, within(at, { inLoop: true }));
        break;
      case 'ArithmeticCommand':
        this.evaluate(node, at);
        break;
      case 'TestUnary':
        if (node.operator === '-v' && !/^\w+$/.test(node.operand.value)) this.doubt('tests a name that can run code');
        children(at);
        break;
      case 'TestBinary':
        this.comparison(node, at);
        break;
      case 'Function':
        this.line.functions.push(node.name.value);
        this.visit(node.body, within(at, { inFunction: true, conditional: true }));
        break;
      case 'Coproc':
        this.doubt('starts a coprocess');
        children(within(this.subshell(at), { background: true }));
        break;
      case 'Subshell':
        children(this.subshell(at));
        break;
      case 'CommandExpansion':
      case 'ArithmeticCommandExpansion':
      case 'ProcessSubstitution':
        children(within(this.subshell(at), { captured: true }));
        break;
      case 'Word':
        decodeWord(node, this.scope(at));
        break;
      case 'ParameterExpansion':
      case 'ArithmeticExpansion':
        decodePart(node, false, this.scope(at));
        break;
      default:
        children(at);
    }
  }

  private script(node: ParsedScript, outer: Position): void {
    const { source, pos, end } = node;
    const at = deeper(source === undefined ? outer : { ...outer, source, inLine: false }, end - pos);
    for (const error of node.errors ?? []) this.line.errors.push(error.message);
    for (const comment of commentsIn(node, at.source)) this.line.comments.push(comment);
    for (const statement of node.commands) this.visit(statement, at);
  }

  private pipeline(node: Pipeline, at: Position): void {
    const start = this.line.commands.length;
    for (const [index, stage] of node.commands.entries()) {
      const pipedFrom = [...at.context.input.pipedFrom, ...this.line.commands.slice(start)];
      const position = within(node.commands.length > 1 ? this.subshell(at) : at, {
        input: index ? { pipedFrom } : at.context.input,
        captured: at.context.captured || index < node.commands.length - 1,
      });
      this.visit(stage, position);
    }
  }

  private comparison(node: TestBinaryExpression, at: Position): void {
    for (const side of [node.left, node.right]) {
      if (/^-(eq|ne|lt|le|gt|ge)$/.test(node.operator)) this.evaluate(side, at);
      else if (node.operator === '=~') forEachChild(side, (part) => this.visit(part, at));
      else this.visit(side, at);
    }
  }

  private command(node: Command, at: Position): void {
    if (this.alias(node, at)) return;
    const assignments = node.prefix.flatMap((item) => (item.type === 'Assignment' ? this.assignment(item, at) : []));
    const words = [...(node.name ? [node.name] : []), ...node.args].flatMap((word) => {
      if (word.type === 'Word') return this.words(word, at);
      // An argument of `export` or `declare`.
      const { name, values } = this.assignment(word, at);
      return wordOf([textPart(`${name}=`), ...values.flatMap((value) => value.parts)]);
    });
    const redirects = node.redirects.flatMap((redirect) => decodeRedirect(redirect, this.scope(at)));
    const span = at.inLine && node.name ? { start: node.name.pos, end: node.name.end } : undefined;
    this.add(words, { assignments, redirects, span }, within(at, redirected(at.context, redirects)));
  }

  private alias(node: Command, at: Position): boolean {
    if (mayUseGlobalAlias(node, at)) this.doubt('may use a global alias of zsh');
    const expanded = expandAlias(node, at);
    if (!expanded) return false;
    const position = within(this.redirectOnly(node.redirects, at), {
      aliases: [...at.context.aliases, ...expanded.used],
    });
    this.reread(expanded.source, position);
    return true;
  }

  private redirectOnly(nodes: readonly Redirection[], at: Position): Position {
    const redirects = nodes.flatMap((node) => decodeRedirect(node, this.scope(at)));
    if (redirects.length > 0) this.add([], { redirects }, at);
    return within(at, redirected(at.context, redirects));
  }

  private assignment(node: ParsedAssignment, at: Position): Assignment {
    if (node.index) this.evaluate(node.index, at);
    if (node.value.type === 'Word') {
      const value = decodeWord(node.value, this.scope(at));
      const before = node.append ? [{ kind: 'unknown' as const, text: `\${${node.name}}`, name: node.name }] : [];
      return { name: node.name, values: [wordOf([...before, ...value.parts])] };
    }
    if (node.value.elements.some((word) => word.text.startsWith('['))) this.doubt('holds an index that can run code');
    return { name: node.name, values: node.value.elements.flatMap((word) => this.words(word, at)) };
  }

  private add(words: Word[], rest: Partial<SimpleCommand>, at: Position): void {
    if (this.line.commands.length >= MAX_COMMANDS) throw new LimitPassed(`more than ${MAX_COMMANDS} commands`);
    const { placeholder, context } = at;
    const [name, ...args] = placeholder ? words.map((word) => withPlaceholder(word, placeholder)) : words;
    const program = name?.value?.replace(/^.*\/|^=(?=.)/s, '');
    const command: SimpleCommand = {
      name,
      program,
      args,
      wraps: false,
      assignments: [],
      redirects: [],
      context,
      ...rest,
    };
    this.line.commands.push(command);
    const unwrapped = unwrap(command);
    if (!unwrapped) return;
    command.args = unwrapped.own;
    command.wraps = true;
    for (const run of unwrapped.runs) this.wrapped(run, command, at);
  }

  private wrapped(run: Wrapped, wrapper: SimpleCommand, outer: Position): void {
    const { context } = outer;
    const base = run.sameShell ? deeper(outer) : { ...this.subshell(outer), aliases: undefined };
    const scriptIsInput = run.isScript && !run.words.some((word) => word !== context.input.text);
    const scriptIsPiped = run.words === context.input.pipedFrom[0]?.args;
    const at = within(
      { ...base, placeholder: run.placeholder ?? outer.placeholder },
      {
        wrappers: [...context.wrappers, wrapper],
        fedBy: run.feeds ? wrapper : context.fedBy,
        input: scriptIsInput || scriptIsPiped ? { pipedFrom: [] } : context.input,
        remote: context.remote || run.context?.remote,
        elsewhere: context.elsewhere || run.context?.elsewhere,
        inLoop: context.inLoop || run.context?.inLoop,
      },
    );
    if (!run.isScript) {
      this.add(run.words, { assignments: run.assignments ?? [] }, at);
      return;
    }
    if (run.words.some((word) => word.value === undefined)) this.doubt('runs a script that is put together as it runs');
    if (run.assignments?.length) this.add([], { assignments: run.assignments }, at);
    wrapper.script = run.words;
    this.reread(run.words.map((word) => word.text).join(' '), at);
  }

  private reread(source: string, at: Position): void {
    this.visit(parse(source), { ...at, source, inLine: false });
  }

  private words(word: ParsedWord, at: Position): Word[] {
    const words = expandBraces(word);
    this.wordCount += words.length;
    if (this.wordCount > MAX_WORDS) throw new LimitPassed(`more than ${MAX_WORDS} words`);
    const end = at.inLine && words[0] === word ? { end: word.end } : {};
    return words.map((expanded) => ({ ...decodeWord(expanded, this.scope(at)), ...end }));
  }

  private evaluate(node: SyntaxNode, at: Position): void {
    const text = at.source.slice(node.pos, node.end);
    const outsideCommands = text.replace(/\$\((?!\()[^()]*\)|`[^`]*`/g, '');
    for (const [name] of outsideCommands.matchAll(/(?<!\w)[a-z_]\w*|(?<=\$\{?)[\d@*]/gi))
      this.line.arithmeticNames.push(name);
    if (/\b[A-Z_]{2,}\s*=(?!=)|\bpath\s*=|['\\]/.test(outsideCommands))
      this.doubt('holds arithmetic with side effects');
    forEachChild(node, (child) => this.visit(child, within(at, { inArithmetic: true })));
  }

  private subshell(at: Position): Position {
    return within(deeper(at), { subshells: [...at.context.subshells, ++this.subshellCount] });
  }

  private doubt(phrase: string): void {
    if (!this.line.doubts.includes(phrase)) this.line.doubts.push(phrase);
  }

  private scope(at: Position): WordScope {
    return {
      doubt: (phrase) => this.doubt(phrase),
      evaluate: (node) => this.evaluate(node, at),
      commandsUnder: (node) => {
        const start = this.line.commands.length;
        this.visit(node, at);
        return this.line.commands.slice(start);
      },
    };
  }
}
