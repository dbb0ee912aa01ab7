import { PROMPT_SIGNS } from './prompts.js';

/** One reading of a line as a prompt and what was typed there. */
interface Entry {
  /** Without the space that follows it. */
  prompt: string;
  typed: string;
}

export const WITHHELD =
  '[The output is withheld: a job that a private command started is in this shell, and may have printed there.]\n';

const TYPED_AHEAD = '[withheld: a private line was typed here]';
/** So many characters tell the echo of a line from other output. */
const KNOWN_BY = 6;
const MAX_PROMPT_LENGTH = 400;
/** A percentage and an arrow are output. */
const SIGN = new RegExp(String.raw`(?:(?![%>])[${PROMPT_SIGNS}]|(?<!\d)%|(?<![-=])>)(?= |$)`, 'gu');
/** Indented, or after words with no sign of a user or a folder. */
const COMMENT = /^\s.*[#>]$|^[^@~/\]]*\s\S+\s+#$/;
/** oh-my-zsh's default has its sign first. Outside a repository, only two spaces tell where a folder's name ends. */
const ARROW_PROMPT =
  /^((?:\(\S+\) )*➜ {1,2}(?:.*? git:\(.*?\)(?: ✗)?|[^\s'"]+(?: [^\s'"]+)*(?= {2}\S)|\S+))(?: |$)(.*)/u;

/** What bash, zsh and fish say of a job. It quotes the command. */
export const JOB_NOTICE = /\[(\d+)\] *[-+ ] *\S|\b[Jj]ob (\d+)[, ]|^Job\s+Group\b|zsh: suspended/m;
const JOB_END = /\b(?:done|exit|killed|terminated|hangup|has ended)\b/i;
const RESUMES = /^(?:fg|bg|jobs|wait|%\S*)(?: |$)/;

/**
 * Takes out each command that begins with a space, and what it printed, from text with no marks. `prompt` is for a text
 * that does not end at one.
 */
export function withoutPrivateCommands(screen: string, prompt?: string): string {
  const lines = screen.split('\n');
  const last = prompt ?? lines.at(-1) ?? '';
  const read = readerFor(lines, last);
  const waiting = read(last).find(({ typed }) => typed === '');
  let hiddenAt: string | undefined;
  /** A private job that may still be there. While it runs, any line could be its output. */
  let job: { isRunning: boolean; number?: string } | undefined;

  const kept = lines.filter((line) => {
    const entries = read(line);
    const known = entries.find(({ prompt }) => [hiddenAt, waiting?.prompt].some((one) => isAlike(one, prompt)));
    // Only a prompt that is known as one can end what a private command prints.
    if (known || hiddenAt === undefined) {
      const isPrivate = ({ typed }: Entry): boolean =>
        (known ? /^ +\S/ : /^ {1,4}\S/).test(typed) || (job !== undefined && RESUMES.test(typed));
      const begun = (known ? [known] : entries).find(isPrivate);
      hiddenAt = begun?.prompt;
      if (begun && /(?<!&)&[!|]? *$|^bg\b/.test(begun.typed)) job = { isRunning: true };
      if (begun) return false;
    }
    const notice = JOB_NOTICE.exec(line);
    const number = notice?.[1] ?? notice?.[2];
    if (notice && hiddenAt !== undefined) job = { isRunning: job?.isRunning ?? false, number: job?.number ?? number };
    const isHidden = hiddenAt !== undefined || Boolean(job && (job.isRunning || notice));
    if (notice && JOB_END.test(line) && (job?.number ?? number) === number) job = undefined;
    return !isHidden;
  });
  return [...kept, ...(job?.isRunning ? [WITHHELD] : [])].join('\n');
}

/**
 * The terminal echoes a line that is typed while a command runs, among that command's output. `nextLine` is the next
 * prompt, where the line shows again. If output has broken into the echo, all from there on goes.
 */
export function withoutTypedAhead(output: string, nextLine: string): string {
  // A prompt on the right may follow.
  const line = entriesOf(nextLine).flatMap(({ typed }) => /^ +\S+(?: {1,2}\S+)*/.exec(typed) ?? [])[0];
  const at = line && line.length >= KNOWN_BY ? output.indexOf(line.slice(0, KNOWN_BY)) : -1;
  if (!line || at < 0) return output;
  return output.includes(line) ? output.replaceAll(line, TYPED_AHEAD) : `${output.slice(0, at)}${TYPED_AHEAD}\n`;
}

/** Whether something has been typed after the prompt. One that has its sign first goes on with a folder or an arrow. */
export function holdsTyping(line: string): boolean {
  const entries = entriesOf(line);
  const isTyped = ({ prompt, typed }: Entry): boolean =>
    /[!-~]$/.test(typed) && (!/^[➜λ]/.test(prompt) || typed.includes(' '));
  return entries.length > 0 && entries.every(isTyped);
}

/** The prompt that waits on the last line may end in any mark, and need have no space after it. */
function readerFor(lines: readonly string[], last: string): (line: string) => Entry[] {
  const [, prompt, sign = '', space = ''] = /^(.*([^\p{L}\d\s]))( ?)$/u.exec(last) ?? [];
  if (prompt === undefined || ARROW_PROMPT.test(last)) return entriesOf;
  const own = (line: string, end: string): Entry[] => {
    const parts = `${line} `.split(end);
    const count = `${prompt}${end.slice(sign.length)}`.split(end).length - 1;
    const shown = parts.slice(0, count).join(end) + sign;
    return parts.length > count && isAlike(prompt, shown)
      ? [{ prompt: shown, typed: parts.slice(count).join(end).trimEnd() }]
      : [];
  };
  // A space at the end of the text may just have been trimmed.
  const isTight = !space && lines.some((line) => /^\S/.test(own(line, sign)[0]?.typed ?? ''));
  return (line) => {
    const found = own(line, isTight ? sign : `${sign} `);
    return found.length > 0 ? found : entriesOf(line);
  };
}

function entriesOf(line: string): Entry[] {
  const start = line.slice(0, MAX_PROMPT_LENGTH);
  const [, arrow] = ARROW_PROMPT.exec(start) ?? [];
  const ends = arrow ? [arrow.length] : [...start.matchAll(SIGN)].map(({ index }) => index + 1);
  const entries = ends.map((end) => ({ prompt: line.slice(0, end), typed: line.slice(end + 1).trimEnd() }));
  return entries.filter(({ prompt }) => !COMMENT.test(prompt));
}

/** A prompt changes with the folder, the time and the last status. */
function isAlike(one: string | undefined, other: string): boolean {
  return one !== undefined && shapeOf(one) === shapeOf(other);
}

function shapeOf(prompt: string): string {
  if (ARROW_PROMPT.test(prompt)) return '➜';
  const head = /^[~/]/.test(prompt) ? '/' : prompt.slice(0, 3).replace(/\d/g, '0');
  return `${head}${prompt.includes('@')}${prompt.at(-1)}`;
}
