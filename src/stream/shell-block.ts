const SHELL_LABELS = new Set(['bash', 'sh', 'zsh', 'fish', 'shell']);
/** Transcripts, where a line without a prompt is output. */
const SESSION_LABELS = new Set(['console', 'terminal', 'shell-session', 'shellsession', 'sh-session']);

const FENCE = /^([ \t]*)(`{3,}|~{3,})([^`]*)$/;
const PROMPT = /^\s*(?:[\w.-]+@[\w.-]+(?::[^\s$]*)?)?\$ /;
export const HEREDOC = /(?<!<)<<-?\s*['"]?([A-Za-z_]\w*)/;

/** How the first line of an unlabelled block shows that it is output, data or a program. */
const NOT_A_COMMAND = [
  /^(?![A-Za-z_]\w*=|[a-z_./~$(]|\[\[? )/, // a sentence, a table's heading, JSON, markup, a diff or a number
  /^[^\s'"]+:(\s|$|\d)/, // `error: ...`, `key: value`, `file.c:12`
  /^[\w.-]+ +:?= /, // `key = value`
  /^([dl][-rwxst]{9}|total \d+$|\.$|[a-z]+:\/\/)/, // a listing, a tree or an address
  /^(def|class|import|from|const|let|var|fn|func|package) \S/,
  /^[\w.]+\((?!\))/, // `print(...)`
  /^(npm (ERR!|WARN|error|warn)|error\b|warning\b)/,
];

interface Block {
  label: string;
  lines: string[];
  closed: boolean;
}

/** The command of an answer that holds exactly one shell code block, when that block is closed. */
export function soleShellBlock(answer: string): string | undefined {
  const [block, ...others] = blocksOf(answer).filter(isShell);
  return block && others.length === 0 ? commandOf(block) : undefined;
}

/** The commands of an answer's closed shell code blocks, in order. */
export function shellBlocks(answer: string): string[] {
  return blocksOf(answer).flatMap((block) => (isShell(block) && commandOf(block)) || []);
}

/** Whether a block with these words after its fence may hold a command. */
export function isShellLabel(info: string): boolean {
  const label = labelIn(info);
  return label === '' || SHELL_LABELS.has(label) || SESSION_LABELS.has(label);
}

function labelIn(info: string): string {
  return info.trim().toLowerCase().split(/\s/)[0] ?? '';
}

function commandOf(block: Block): string | undefined {
  if (!block.closed) return undefined;
  const lines = isTranscript(block) ? typedLines(block.lines) : block.lines;
  if (!lines.some(isCode)) return undefined;
  const isFilled = (line: string): boolean => line.trim() !== '';
  return lines.slice(lines.findIndex(isFilled), lines.findLastIndex(isFilled) + 1).join('\n');
}

function blocksOf(answer: string): Block[] {
  const blocks: Block[] = [];
  let open: { block: Block; indent: string; marks: string } | undefined;
  for (const line of answer.split(/\r?\n/)) {
    const [, indent = '', marks, info = ''] = FENCE.exec(line) ?? [];
    if (!open) {
      if (!marks) continue;
      const block = { label: labelIn(info), lines: [], closed: false };
      blocks.push(block);
      open = { block, indent, marks };
    } else if (marks?.startsWith(open.marks) && info.trim() === '') {
      open.block.closed = true;
      open = undefined;
    } else {
      // The indent of a fence inside a list belongs to the list.
      open.block.lines.push(line.startsWith(open.indent) ? line.slice(open.indent.length) : line);
    }
  }
  return blocks;
}

function isCode(line: string): boolean {
  return /^\s*[^\s#]/.test(line);
}

function isTranscript({ lines }: Block): boolean {
  return PROMPT.test(lines.find(isCode) ?? '');
}

function isShell(block: Block): boolean {
  if (SHELL_LABELS.has(block.label)) return true;
  if (block.label !== '' && !SESSION_LABELS.has(block.label)) return false;
  const first = block.lines.find(isCode)?.trim() ?? '';
  return isTranscript(block) || !NOT_A_COMMAND.some((pattern) => pattern.test(first));
}

/** What was typed in a transcript: each prompt's line, and the lines that continue it. */
function typedLines(lines: string[]): string[] {
  const typed: string[] = [];
  let heredocEnd: string | undefined;
  let quote = '';
  let continues = false;
  let depth = 0;
  /** Whether this command's later lines carry the `> ` prompt. Where they do not, a `>` is a redirection. */
  let prompted = false;
  for (const [index, line] of lines.entries()) {
    const starts: boolean = !continues && !quote && heredocEnd === undefined && !(prompted && line.startsWith('> '));
    if (starts && !PROMPT.test(line)) continue;
    if (starts) prompted = /<<|\b(do|then)$/.test(line) && (lines[index + 1]?.startsWith('> ') ?? false);
    // After a backslash, `> out.txt` may be either, and the two readings are different commands.
    else if (!prompted && line.startsWith('> ')) return [];
    const text: string = line.replace(starts ? PROMPT : prompted ? /^> ?/ : '', '');
    typed.push(text);
    if (heredocEnd !== undefined) {
      if (text.trim() === heredocEnd) heredocEnd = undefined;
      continue;
    }
    quote = openQuoteAfter(text, quote);
    heredocEnd = HEREDOC.exec(text)?.[1];
    depth += depthChange(text.replace(/'[^']*'|"[^"]*"/g, ''));
    continues = depth > 0 || /(\\|\||&&)$/.test(text.trimEnd());
  }
  return continues || quote || heredocEnd !== undefined ? [] : typed;
}

/** How many loops and tests a line opens, less those that it closes. */
function depthChange(line: string): number {
  const count = (pattern: RegExp): number => line.match(pattern)?.length ?? 0;
  return count(/(?:^|[;|&]) {0,16}(?:for|while|until|if|case) /g) - count(/(?:^|;) {0,16}(?:done|fi|esac|end)\b/g);
}

function openQuoteAfter(line: string, opened: string): string {
  let quote = opened;
  for (let at = 0; at < line.length; at++) {
    const character = line[at];
    if (character === '\\' && quote !== "'") at++;
    else if (character === quote) quote = '';
    else if (!quote && (character === '"' || character === "'")) quote = character;
    else if (!quote && character === '#' && line[at - 1] === ' ') break;
  }
  return quote;
}
