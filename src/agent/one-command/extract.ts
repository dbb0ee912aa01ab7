import { isBuiltin } from '../../command/preflight/builtins.js';
import { findExecutable, pathFolders } from '../../command/preflight/executables.js';
import type { RequestedCall } from '../../core/messages.js';
import type { ShellFacts } from '../../core/shell.js';
import { soleShellBlock } from '../../stream/shell-block.js';

const CODE_BLOCK = /^([ \t]*)(`{3,}|~{3,})[^\n`]*\n[\s\S]*?^\1\2[ \t]*$/gm;
const INLINE_CODE = /(`+)(?:(?:ba|z|fi)?sh )?([^`\n]+)\1/g;
const LABEL = /^(?:\$ |\**(?:the )?(?:command|answer|run)(?: is)?\**:\**\s+)/i;
/** Plain words with a stop or a comma, or with the small words that only a sentence has. */
const SENTENCE = /^[\p{L}'’ -]+[,:] |^(?:[\p{L}'’,-]+ ){2,}.*[\p{L}`)][.!?:]$|^\S+ (?:is|are|will|you|the|this|that) /u;
const KEYWORDS = /^(?:for|while|until|if|case|switch|begin|function|[A-Za-z_]\w*=.*|[({[]{1,2}.*|[.~$]?\/.+)$/;

/** The command in a reply: a call, a code block, a bare line or inline code, in that order. */
export function commandIn(text: string, calls: readonly RequestedCall[], facts: ShellFacts): string | undefined {
  const called = calls.map(({ args }) => args.command).find((command) => typeof command === 'string');
  if (called?.trim()) return blockIn(called) ?? called.trim();
  const block = blockIn(text);
  if (block) return block;

  // A block that is left open, or is in another language, holds no command.
  const prose = text.replace(CODE_BLOCK, '').replace(/^[ \t]*(?:```|~~~)[^`\n]*$[\s\S]*/m, '');
  const isCommand = (line: string): boolean => startsWithProgram(line, facts) && !SENTENCE.test(unechoed(line));
  const lines = prose.split('\n').map((line) => line.trimEnd().replace(LABEL, ''));
  const first = lines.findIndex((line) => isCommand(line.trimStart()));
  if (first >= 0) return continued(lines.slice(first), isCommand).trim();
  const spans = [...prose.matchAll(INLINE_CODE)].map((found) => (found[2] ?? '').trim().replace(LABEL, ''));
  const commands = spans.filter(isCommand);
  // A lone word in a sentence names a program more often than it calls one.
  const isAlone = (span: string): boolean => prose.replace(/[`\s.]/g, '').endsWith(span);
  return commands.find((span) => span.includes(' ')) ?? commands.find(isAlone);
}

/** Later blocks are other ways to do it, or its output. */
function blockIn(text: string): string | undefined {
  const blocks = text.match(CODE_BLOCK) ?? [];
  return blocks.map((block) => soleShellBlock(block)).find(Boolean);
}

function startsWithProgram(line: string, facts: ShellFacts): boolean {
  const [name = ''] = line.split(/[\s;|]/);
  if (/^\{\s*"|^\[[^\s[]|^\([A-Z]/.test(line)) return false;
  if (KEYWORDS.test(name) || isBuiltin(name, facts.program)) return true;
  if (facts.aliases.has(name) || facts.functions.has(name)) return true;
  // macOS would find `Find` and `Open`. A name that is not installed still counts when a flag follows it.
  return /^[a-z\d][\w.+-]*$/.test(name) && (/^\S+ --?\w/.test(line) || !!findExecutable(name, pathFolders(facts)));
}

/** What `echo` prints may well be a sentence. */
function unechoed(line: string): string {
  return line.replace(/^(echo|printf) .*/, '$1');
}

/** Up to the first empty line or sentence. A here-document runs to its end mark. */
function continued(lines: string[], isCommand: (line: string) => boolean): string {
  const mark = /(?<!<)<<-?\s*['"]?(\w+)/.exec(lines[0] ?? '')?.[1];
  if (mark) return lines.slice(0, lines.findIndex((line) => line.trim() === mark) + 1 || undefined).join('\n');
  const isProse = (line: string): boolean => !isCommand(line) && (SENTENCE.test(line) || /^[A-Z*`-]/.test(line));
  const end = lines.findIndex((line, index) => index > 0 && (line === '' || isProse(line)));
  return lines.slice(0, end < 0 ? undefined : end).join('\n');
}
