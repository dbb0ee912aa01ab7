import { findingAt, type SecretMatch } from '../finding.js';
import { isRemark, looksRandom } from '../values.js';
import { matchAt, type Setting } from './setting.js';

export interface Value extends SecretMatch {
  isQuoted: boolean;
  /** Where the text goes on, past any quote. */
  next: number;
}

/** In triple, double, single or back quotes, or in double quotes over several lines. */
const QUOTED =
  /[bru@(]?(?:"""\s{0,8}([^"]{0,1024}[^"\s])\s{0,8}"""|"((?:[^"\\\n]|\\.){0,8192})"|'((?:[^'\n]|''){0,8192})'|`([^`$\n]{1,8192})`|"(\w[^"=:]{1,1024})"(?=\r?\n|$))/dy;
/** Ends at a quote or a tag that closes something, and at a separator that another setting follows. */
const WORD =
  /(?:[^\s"'`\\;&,<]|["'`\\](?=[^\s"'`\\,;:)\]}>/nr])|[;&,](?![\s&"']|$|<\/|[\w.-]{1,40}[=:]|(?<=;)\w{1,20} \w{1,9}=)|<(?!\/|br)){1,8192}/y;
/** Up to a comment, a plan's arrow or a table's border. */
const REST_OF_LINE = /(?:\S|[ \t]{1,8}(?![\s#|│]|\/\/|[-=]> |→|$)){1,512}/y;
const NEXT_SETTING = /^[,;)\]}]+(?: |$)|^[;&][\w ]{1,40}=/;
/** `PGPASSWORD=x psql` is a command, and `PASSPHRASE=x y z` a line of an env file. */
const SHELL_WORDS = / (?:-|\.{0,2}\/|[\w.]+[=:]|[|&<>\\$])/;
const PROGRAM =
  /^ (?:psql|pg_\w+|mysql\w*|mongo\w*|redis-cli|docker\S*|sudo|env|make|npm|npx|yarn|node|python\S*|ruby|rails|bundle|php|java|go|cargo|(?:ba|z)?sh|ssh\w*|curl|git|restic|borg|terraform|ansible\S*)(?: |$)/;
/** A reference to a variable, and what stands in when that is unset, in a shell, Jinja, Helm or Ruby. */
const TEMPLATE = /["']?(?:\$\{|\{\{|<%)[^\n}]{0,300}\}/y;
const DEFAULT_VALUE =
  /\$\{\w{1,120}:?[-=](?!\$\{)([^}]{1,256})\}|\bdefault[( ]["']([^"']{1,256})["']|\) \{ ["']([^"']{1,256})["'] \}/d;
const HIDDEN_IN_A_PLAN = '(sensitive value)';

export function readValue(setting: Setting, text: string, from: number): Value {
  const quoted = matchAt(QUOTED, text, from);
  const span = quoted?.indices?.slice(1).find(Boolean);
  if (quoted && span) return { ...findingAt(text, ...span), isQuoted: true, next: from + quoted[0].length };
  // A cut may have taken the closing quote.
  const start = /^["']\w/.test(text.slice(from, from + 2)) ? from + 1 : from;
  const end = start + bareValue(setting, text, start).length;
  return { ...findingAt(text, start, end), isQuoted: false, next: end };
}

export function readDefault(text: string, start: number): SecretMatch | undefined {
  const reference = matchAt(TEMPLATE, text, start)?.[0] ?? '';
  const span = DEFAULT_VALUE.exec(reference)?.indices?.slice(1).find(Boolean);
  return span && findingAt(text, start + span[0], start + span[1]);
}

function bareValue(setting: Setting, text: string, start: number): string {
  const { syntax, name } = setting;
  if (text.startsWith(HIDDEN_IN_A_PLAN, start)) return HIDDEN_IN_A_PLAN;
  if (syntax === 'fallback') return matchAt(/[^}\n]{1,8192}/y, text, start)?.[0] ?? '';
  const word = withoutClosers(matchAt(WORD, text, start)?.[0] ?? '');
  const phrase = phraseAt(setting, text, start);
  const rest = phrase.slice(word.length);
  const isCommand = syntax === 'tight' && (SHELL_WORDS.test(rest) || PROGRAM.test(rest));
  const isEnvLine = syntax === 'tight' && !/[a-z]/.test(name) && !rest.includes(' ') && !/[,;]$/.test(rest);
  const isFollowed = isCommand || (NEXT_SETTING.test(rest) && !isEnvLine) || (isRemark(phrase) && looksRandom(word));
  return !rest || isFollowed ? word : phrase;
}

/** The longest that the value can be, where it may have spaces. */
function phraseAt({ syntax, secrecy, name, lead, opensLine }: Setting, text: string, start: number): string {
  const mayHaveSpaces = secrecy === 'password' || (/^(?:secret|pass)$/i.test(name) && syntax === 'tight');
  if (!mayHaveSpaces || !['tight', 'spaced', 'colon', 'cell'].includes(syntax)) return '';
  const line = (): string => matchAt(REST_OF_LINE, text, start)?.[0] ?? '';
  // As in `"PASSPHRASE=a b c"` of `docker inspect`.
  const quote = syntax === 'tight' && /(?<!\w)["']$/.exec(lead)?.[0];
  if (quote) return line().split(quote)[0] ?? '';
  return (opensLine && !name.startsWith('-')) || (/phrase/i.test(name) && !/["']/.test(lead)) ? line() : '';
}

/** Less the brackets that close round the setting. */
function withoutClosers(word: string): string {
  const unopened = (word.match(/[)\]}]/g)?.length ?? 0) - (word.match(/[([{]/g)?.length ?? 0);
  const closers = /[)\]}]*$/.exec(word.slice(-4))?.[0].length ?? 0;
  return word.slice(0, word.length - Math.max(0, Math.min(unopened, closers)));
}
