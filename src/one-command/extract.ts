import { isBuiltin } from '../command/preflight/builtins.js';
import { findExecutable, pathFolders } from '../command/preflight/executables.js';
import { WELL_KNOWN } from '../command/repair/signs.js';
import { parseCommandLine } from '../command/syntax/parse.js';
import { whyUnfit } from '../command/unfit.js';
import type { RequestedCall } from '../core/messages.js';
import type { ShellFacts } from '../core/shell.js';
import { soleShellBlock } from '../stream/shell-block.js';
import type { Reply } from './request.js';

const CODE_BLOCK = /^([ \t]*)(`{3,}|~{3,})[^\n`]*\n[\s\S]*?^\1\2[ \t]*$/gm;
const INLINE_CODE = /(`+)(?:(?:ba|z|fi)?sh )?([^`\n]+)\1/g;
const LABEL =
  /^(?:[$%>] |(?:[-*]|\d[.)]) |\**(?:\p{Lu}(?:[\p{L}'’]* ){1,5}|the )?(?:[Cc]ommand|[Aa]nswer|[Rr]un|[Uu]se|[Tt]ry)(?: is)?\**:\**\s+)/u;
/** What a model may put around the whole of a command. */
const WRAPPERS = [
  /^\*\*(.+)\*\*$/,
  /^"([^"]+)"$/,
  /^'([^']+)'$/,
  /^<(?:code|command|bash|shell)>(.+)<\/\w+>$/,
  /^run_command\b[ (:]*(?:command ?[=:] ?)?(?:"([^"\\]+)"|'([^'\\]+)'|([a-z].*))\)?$/,
];
/** Plain words with a stop or a comma, or with the small words that only a sentence has. */
const SENTENCE =
  /^[\p{L}'’ -]+[,:] |^(?:[\p{L}'’,-]+ ){2,}.*[\p{L}`)][.!?:]$|^\S+ (?:is|are|will|you|the|this|that|me|sure|to) |^[a-z ]+ you\b[a-z ]*$|^(?:yes|true|false)$/u;
/** What leads up to a command that the model warns of, and does not propose. */
const WARNS = /(?:\b(?:never|not|cannot|avoid|instead of|rather than)|n['’]t)\b(?:(?!\b(?:but|so)\b)[^.,;:!?\n])*$/i;
const MAX_CLAUSE_LENGTH = 100;
const KEYWORDS = /^(?:for|while|until|if|case|switch|begin|function|[A-Za-z_]\w*=.*|[({[]{1,2}.*|[.~$]?\/.+)$/;
const NEXT_STEP = /^[#*\s]*(?:(?:step )?\d+[.):]|(?:and )?then\b|next\b|finally\b|after that\b)/im;
const OTHER_WAY =
  /\b(?:or|alternative\w*|options?|ways?|methods?|using|if|verify|check|confirm|instead|example|output)\b/i;
/** A line with this end goes on in the next. */
const GOES_ON = /(?:\\|\||&&)$/;

/** The command that a reply proposes, and what to tell the model if it cannot be used. */
export function proposalIn(reply: Reply, facts: ShellFacts, failed?: string): { command?: string; problem?: string } {
  // Half of a command can do something else than the whole.
  const text = reply.reason === 'length' ? reply.text.slice(0, reply.text.lastIndexOf('```') + 3) : reply.text;
  const commands = commandsIn(reply.reason === 'length' && text.length < 3 ? '' : text, reply.calls, facts);
  const command = commands.find((one) => one !== failed) ?? commands[0];
  if (command && command === failed)
    return { command, problem: 'That is the command that failed. Give one that works.' };
  const unfit = command && whyUnfit(command);
  return { command, problem: unfit && `That cannot be used: ${unfit}. Correct the command.` };
}

/**
 * The commands in a reply, the likeliest first: those of calls, code blocks, a bare line or inline code. A model may
 * quote the command that failed before it gives its own.
 */
export function commandsIn(text: string, calls: readonly RequestedCall[], facts: ShellFacts): string[] {
  const called = calls.flatMap(({ args: { command } }) =>
    typeof command === 'string' && command.trim() ? (blocksIn(command)[0] ?? command.trim()) : [],
  );
  const blocks = called.length > 0 ? called : blocksIn(text);
  if (called.length === 0 && blocks[1] && areSteps(text)) return [blocks.map(bare).join('\n')];
  return (blocks.length > 0 ? blocks.map(bare) : inProse(text, facts)).filter(Boolean);
}

/** Whether the words before each later block say that it follows the last, and is no other way to do it. */
function areSteps(text: string): boolean {
  const leadIns = text.replace(CODE_BLOCK, '\0').split('\0').slice(0, -1);
  return !leadIns.some((words) => OTHER_WAY.test(words)) && leadIns.slice(1).every((words) => NEXT_STEP.test(words));
}

/** Later blocks are mostly other ways to do it, or its output. */
function blocksIn(text: string): string[] {
  const closed = text.replace(/^([ \t]*```\w*\n[^`]*[^`\s])```[ \t]*$/m, '$1\n```');
  return (closed.match(CODE_BLOCK) ?? []).flatMap(
    (block) => soleShellBlock(block.replace(/^(\s*```)(?:plain)?te?xt\b/, '$1')) ?? commandField(block) ?? [],
  );
}

/** The arguments of a call, written without the call. */
function commandField(text: string): string | undefined {
  try {
    const { command } = JSON.parse(text.replace(/^\s*```\w*|```\s*$/g, ''));
    return typeof command === 'string' ? command.trim() : undefined;
  } catch {
    return undefined;
  }
}

/** Without the comments around it, which zsh would try to run, and without a prompt or wrapper. */
function bare(command: string): string {
  const code = command.replace(/^(?:[ \t]*(?:#.*)?\n)+/, '');
  if (code.includes('\n')) return code;
  const line = /^run_command\b|^\$ /.test(code) ? unwrapped(code) : code;
  return /^((?:[^'"\\#`{]|'[^'\\]*'|"[^"\\`$]*")*?)\s+# /.exec(line)?.[1] ?? line;
}

function unwrapped(line: string): string {
  const rest = line.replace(LABEL, '');
  const inner = WRAPPERS.map((wrapper) => wrapper.exec(rest)?.slice(1).find(Boolean)).find(Boolean);
  return inner ?? rest;
}

function inProse(text: string, facts: ShellFacts): string[] {
  const field = commandField(text);
  if (field) return [field];
  // A block that is left open, or is in another language, holds no command.
  const prose = text
    .replace(CODE_BLOCK, '')
    .replace(/^[ \t]*(?:```|~~~)[^`\n]*$[\s\S]*/m, '')
    .replace(/^\s*(?:ba|z|fi)?sh\n(?=\S)/, '');
  const isCommand = (line: string): boolean => startsWithProgram(line, facts) && !SENTENCE.test(unechoed(line));
  const lines = prose.split('\n').map((line) => line.trimEnd());
  const isWarnedOf = (line: string): boolean => WARNS.test(LABEL.exec(line)?.[0].replace(/\W+$/, '') ?? '');
  const first = lines.findIndex((line) => isCommand(unwrapped(line.trimStart())) && !isWarnedOf(line));
  if (first >= 0) return [bare(continued(lines.slice(first), facts, isCommand))];
  const spans = [...prose.matchAll(INLINE_CODE)]
    .filter(({ index }) => !WARNS.test(prose.slice(Math.max(0, index - MAX_CLAUSE_LENGTH), index)))
    .map((found) => (found[2] ?? '').trim().replace(LABEL, ''));
  const commands = spans.filter(isCommand);
  // A lone word in a sentence names a program more often than it calls one.
  const isAlone = (span: string): boolean => prose.replace(/[`\s.]/g, '').endsWith(span);
  return [...commands.filter((span) => span.includes(' ')), ...commands.filter(isAlone)];
}

function startsWithProgram(line: string, facts: ShellFacts): boolean {
  const [name = ''] = line.split(/[\s;|]/);
  if (/^\{\s*"|^\[[^\s[]|^\([A-Z]/.test(line)) return false;
  if (name === 'sudo' || KEYWORDS.test(name) || isBuiltin(name, facts.program)) return true;
  if (facts.aliases.has(name) || facts.functions.has(name)) return true;
  // macOS would find `Find` and `Open`. A name that is not installed still counts when a flag follows it.
  return /^[a-z\d][\w.+-]*$/.test(name) && (/^\S+ --?\w/.test(line) || !!findExecutable(name, pathFolders(facts)));
}

/** What `echo` prints may well be a sentence. */
function unechoed(line: string): string {
  return line.replace(/^(echo|printf) .*/, '$1');
}

/** Up to the first line that is empty, a sentence or made-up output. A here-document runs to its end mark. */
function continued([start = '', ...rest]: string[], facts: ShellFacts, isCommand: (line: string) => boolean): string {
  const first = unwrapped(start.trimStart());
  const mark = /(?<!<)<<-?\s*['"]?(\w+)/.exec(first)?.[1];
  if (mark)
    return [first, ...rest.slice(0, rest.findIndex((line) => line.trim() === mark) + 1 || undefined)].join('\n');
  const isFishBlock = facts.program === 'fish' && /^(?:for|while|if|switch|begin|function)\b/.test(first);
  let command = first;
  for (const line of rest) {
    const isOpen = isFishBlock
      ? !/\bend$/.test(command)
      : GOES_ON.test(command) || parseCommandLine(command).errors.length > 0;
    const next = isOpen ? line : line.replace(/^\$ /, '');
    // A step whose program is not installed stays, so that pre-flight can say so.
    const isStep =
      isCommand(next.trimStart()) || (WELL_KNOWN.includes(next.split(' ')[0] ?? '') && !SENTENCE.test(next));
    if (line === '' || !(isOpen || isStep)) break;
    command += `\n${next}`;
  }
  return command;
}
