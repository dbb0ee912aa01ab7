import { type Finding, findingAt } from './finding.js';
import { CUE, type Secrecy, secrecyOf } from './names.js';
import { fitsSecrecy, isCode, isRemark, isWordy, looksRandom } from './values.js';

/** A whole name that holds a cue. */
const NAME = new RegExp(String.raw`(?<![\w.-])(?=[\w.-]{0,120}?(?:${CUE}))[\w.-]+`, 'gi');
/** What may stand between a name and its value, by the syntax that it suggests. */
const SEPARATOR = new RegExp(
  [
    String.raw`(?<fallback>(?<=\$\{[\w.-]{1,120})(?::?[-=]|:(?![?+ ]|\d+[:}])))`,
    '(?<tight>=(?![=>~]))',
    String.raw`(?:["']\]?)?(?:: ?[A-Za-z]{1,12}(?= = ["']))?[ \t]{0,64}(?<spaced>[:?]?=(?![=>~])|=>)[ \t]{0,64}`,
    String.raw`(?:["']\]?)?[ \t]{0,64}(?<colon>:|(?<=[\w]\s{1,64})[|│])(?:[ \t]{1,64}(?:(?:&[a-z_-]{1,32}|!!str|!unsafe) )?|(?<=["'] ?:)|(?=["']))`,
    '(?<glued>:)(?![:/])',
    String.raw`(?<argument>["']? ?, ?|\(|(?:["'][)\]])? (?:\|\||\?\?) |["'][)\]] or )(?=["'])`,
    String.raw`(?<blank>[ \t]{1,64}(?:(?:[a-z]{1,12} ){0,2}for \S{1,64}(?::| is) |(?:is|to|was):? )?)`,
  ].join('|'),
  'y',
);
const QUOTED =
  /[bru@(]?(?:"""\s{0,8}([^"]{0,1024}[^"\s])\s{0,8}"""|"((?:[^"\\\n]|\\.){0,8192})"|'((?:[^'\n]|''){0,8192})'|`([^`$\n]{1,8192})`|"(\w[^"=:]{1,1024})"(?=\r?\n|$))/dy;
/** Ends at a quote that closes something, and at a separator that another setting follows. */
const WORD =
  /(?:[^\s"'`\\;&,<]|["'`\\](?=[^\s"'`\\,;:)\]}>/nr])|[;&,](?![\s&"']|$|<\/|[\w.-]{1,40}[=:]|(?<=;)\w{1,20} \w{1,9}=)|<(?!\/|br)){1,8192}/y;
const REST_OF_LINE = /(?:[^\s]|[ \t]{1,8}(?![\s#]|\/\/|$)){1,256}/y;
/** Before a name that opens a line: indentation, a comment's or a diff's sign, and the line number of grep or cat. */
const LINE_START = /(?:^|\n)(?:[^\s:]*[:-]\d+[:-]|[\w./-]+:(?! )| *\d+\t)?[ \t#;>+-]*(?:export )?$/;
const SETTER = /(?:\bset(?: -\w{1,4}){0,3}|setenv|setx|^ENV|config(?: --\w+)?|_param|_header|#define)[ \t]+$/im;
/** `PGPASSWORD=x psql` is a command, and `PASSPHRASE=x y z` a line of an env file. */
const COMMAND =
  /^ (?:\S* )*?(?:-|\.{0,2}\/|[\w.]+[=:]|[|&<>\\$])|^ (?:psql|pg_\w+|mysql\w*|mongo\w*|redis-cli|docker\S*|sudo|env|make|npm|npx|yarn|node|python\S*|ruby|rails|bundle|php|java|go|cargo|(?:ba|z)?sh|ssh\w*|curl|git|restic|borg|terraform|ansible\S*)(?: |$)/;

/** What stands in when a variable is unset, in a shell, Jinja, Helm or Ruby. */
const DEFAULT_VALUE =
  /\$\{\w{1,120}:?[-=]([^$}][^}]{0,255})\}|\bdefault[( ]["']([^"']{1,256})["']|\) \{ ["']([^"']{1,256})["'] \}/d;
const HIDDEN_IN_A_PLAN = '(sensitive value)';

type Syntax = 'fallback' | 'tight' | 'spaced' | 'colon' | 'glued' | 'argument' | 'blank';

interface Setting {
  name: string;
  secrecy: Secrecy;
  syntax: Syntax;
  /** The text before the name, and between it and the value. */
  lead: string;
  separator: string;
}

/** The values that follow a telling name on its line. */
export function findSettings(text: string): Finding[] {
  const findings: Finding[] = [];
  NAME.lastIndex = 0;
  for (let match = NAME.exec(text); match; match = NAME.exec(text)) {
    const lead = text.slice(Math.max(0, match.index - 200), match.index);
    // In `${NAME-x}` the dash is no part of the name.
    const name = (lead.endsWith('${') && /^[A-Z\d_]+(?=-)/.exec(match[0])?.[0]) || match[0];
    const secrecy = secrecyOf(name);
    const separator = secrecy && matchAt(SEPARATOR, text, match.index + name.length);
    if (!separator) continue;
    const syntax = Object.entries(separator.groups ?? {}).find(([, part]) => part !== undefined)?.[0] as Syntax;
    const setting = { name, secrecy, syntax, lead, separator: separator[0] };
    const { found, end } = valuesOf(setting, text, SEPARATOR.lastIndex);
    findings.push(...found);
    // A harmless value may hold a secret, as in `--set-key=db.password=...`. Long ones are skipped to stay linear.
    if (found.length > 0 || end - match.index > 512) NAME.lastIndex = end;
  }
  return findings;
}

function valuesOf(setting: Setting, text: string, start: number): { found: Finding[]; end: number } {
  const first = valueAt(setting, text, start);
  // A plan shows a change as `old -> new`.
  const arrow = matchAt(/ {1,4}(?:->|=>|→) {1,4}/y, text, first.end);
  const second = arrow ? valueAt(setting, text, first.end + arrow[0].length) : undefined;
  const fallback = first.secret ? undefined : defaultIn(setting, text, start);
  return {
    found: [first.secret, second?.secret, fallback].filter((found) => found !== undefined),
    end: (second ?? first).end,
  };
}

function defaultIn({ secrecy, syntax }: Setting, text: string, start: number): Finding | undefined {
  const reference = syntax === 'blank' ? undefined : matchAt(/["']?(?:\$\{|\{\{|<%)(?:[^\n}]{0,300}\})?/y, text, start);
  const [first, last] = (reference && DEFAULT_VALUE.exec(reference[0])?.indices?.slice(1).find(Boolean)) || [0, 0];
  const found = findingAt(text, start + first, start + last);
  return found.value && fitsSecrecy(found.value, secrecy) ? found : undefined;
}

function valueAt(setting: Setting, text: string, from: number): { secret?: Finding; end: number } {
  const quoted = matchAt(QUOTED, text, from);
  const span = quoted?.indices?.slice(1).find(Boolean);
  if (quoted && span) {
    const [found, end] = [findingAt(text, ...span), from + quoted[0].length];
    return { secret: isQuotedSecret(found.value, setting, text.slice(end, end + 40)) ? found : undefined, end };
  }
  // A cut may have taken the closing quote.
  const start = /["']/.test(text.charAt(from)) && /\w/.test(text.charAt(from + 1)) ? from + 1 : from;
  const value = bareValueAt(setting, text, start);
  const end = start + value.length;
  const isSecret = value && isBareSecret(value, setting, text.slice(end, end + 40));
  return { secret: isSecret ? findingAt(text, start, end) : undefined, end };
}

function bareValueAt({ syntax, secrecy, lead, name }: Setting, text: string, start: number): string {
  if (text.startsWith(HIDDEN_IN_A_PLAN, start)) return HIDDEN_IN_A_PLAN;
  if (syntax === 'fallback') return matchAt(/[^}\n]{1,8192}/y, text, start)?.[0] ?? '';
  const word = withoutClosers(matchAt(WORD, text, start)?.[0] ?? '');
  if (secrecy !== 'password' || syntax === 'blank' || syntax === 'glued') return word;
  // As in `"PASSPHRASE=a b c"` of `docker inspect`.
  const quote = syntax === 'tight' && /(?<!\w)["']$/.exec(lead)?.[0];
  const isWholeLine = (LINE_START.test(lead) && !name.startsWith('-')) || (/phrase/i.test(name) && !/["']/.test(lead));
  if (!quote && !isWholeLine) return word;
  const line = matchAt(REST_OF_LINE, text, start)?.[0] ?? '';
  const rest = (quote ? line.split(quote)[0] : line.split(/ (?:->|=>|→) | +[|│]/)[0]) ?? '';
  const afterWord = rest.slice(word.length, word.length + 200);
  const isFollowed =
    /^[,;)\]}]+(?: |$)|^[;&][\w ]{1,40}=/.test(afterWord) || (syntax === 'tight' && COMMAND.test(afterWord));
  const isRemarked = isRemark(rest) && looksRandom(word);
  return isFollowed || isRemarked || rest.length < word.length ? word : rest;
}

/** Less the brackets that close round the setting. */
function withoutClosers(word: string): string {
  const unopened = (word.match(/[)\]}]/g)?.length ?? 0) - (word.match(/[([{]/g)?.length ?? 0);
  const closers = /[)\]}]*$/.exec(word.slice(-4))?.[0].length ?? 0;
  return word.slice(0, word.length - Math.max(0, Math.min(unopened, closers)));
}

function isQuotedSecret(value: string, setting: Setting, after: string): boolean {
  const { secrecy, syntax, lead, name, separator } = setting;
  if (!fitsSecrecy(value, secrecy) || repeatsName(value, name)) return false;
  if (isRemark(value) && /^[A-Z]/.test(value) && /[a-z]/.test(name) && !isPassphrase(value, name)) return false;
  // The quote closes a prompt or a message, as in `input("Password: ")`.
  if (/^[\s,)]|[\s(]$/.test(value) && /^\w/.test(after)) return false;
  if (syntax === 'argument') {
    const isSetter =
      separator === '('
        ? /(?:^|\.)(?:set|with)/.test(name)
        : /(?:define|env\w*(?:\.\w+)?|set\w*|put)\(\s?["']$|setopt\(\w+, ?$/i.test(lead);
    return isSetter || /[|?o]/.test(separator) || (looksRandom(value) && lead.slice(-2, -1) === '(');
  }
  if (syntax === 'blank')
    return isDirective(value, setting, after) || (secrecy === 'password' && !isWordy(value) && !value.includes(' '));
  return secrecy === 'password' || !isWordy(value) || isCredentialName(name) || /^(?:secret|pass)/.test(name);
}

function isBareSecret(value: string, setting: Setting, after: string): boolean {
  const { secrecy, syntax, lead, name } = setting;
  if (!fitsSecrecy(value, secrecy) || repeatsName(value, name) || (name === 'PWD' && value.startsWith('/')))
    return false;
  if (syntax === 'fallback') return true;
  if (syntax === 'glued')
    return (
      /^[A-Za-z]/.test(name) &&
      (looksRandom(value) ||
        (secrecy === 'password' &&
          (LINE_START.test(lead) || !isWordy(value)) &&
          !/^\d{1,5}\b/.test(value) &&
          !isCode(value + after))) &&
      !/[/:]$/.test(lead) &&
      !/:|^[[{?+]|@sha/.test(value)
    );
  if (syntax === 'blank') return !isCode(value + after) && isDirective(value, setting, after);
  if (syntax !== 'tight' && isRemark(value) && !isPassphrase(value, name)) return false;
  const isVariable = syntax === 'tight' && !/[a-z]/.test(name);
  const endsLine = /^[ \t]*(?:$|[\r\n]| #| ->| [|│])/.test(after);
  const isYaml =
    syntax === 'colon' &&
    endsLine &&
    /^[\w!@#$%^&*+/=-]+\([\w!@#$%^&*+/=-]+\)?[^\s,;.]*$/.test(value) &&
    LINE_START.test(lead);
  if (!isVariable && !isYaml && isCode(value + after)) return false;
  if (
    value.includes(' ') &&
    syntax !== 'tight' &&
    /^\S+ (?:\S+ )*?(?:[-+|&?=:*]{1,3} |\S*[({]|or )|[;,{]$/.test(value.slice(0, 200))
  )
    return false;
  if (!isWordy(value) || isVariable) return name !== 'PASS' || syntax !== 'colon';
  // A plain word is a value where a file of settings would have one. Elsewhere it is prose or code.
  const isNoVariable =
    /^[a-z]{6,}$/.test(value) && !/pass|pw|secret|token|key|cred|hash|value|input|options|config/.test(value);
  if (secrecy === 'password' && isNoVariable && syntax !== 'spaced' && /^ ?[,}]/.test(after)) return true;
  if (secrecy === 'password' || isCredentialName(name)) {
    return syntax === 'tight' ? !/^[,)]/.test(after) : endsLine && (secrecy === 'password' || LINE_START.test(lead));
  }
  if (syntax === 'tight') return /^-|pass|secret/.test(name) || (isNoVariable && /[?&]$/.test(lead));
  const isSetting = endsLine && LINE_START.test(lead) && (syntax === 'colon' || !/token/i.test(name));
  return isSetting && (name === 'pass' || (isNoVariable && value.length > 6));
}

/** `requirepass x`, `set -x API_KEY x`, or "the password is x". */
function isDirective(value: string, { lead, name, separator, secrecy }: Setting, after: string): boolean {
  if (name.startsWith('-') || value.startsWith('-')) return false;
  const isStrong =
    value.length >= 6 && /[A-Za-z]/.test(value) && /\d/.test(value) && !/[/=]|^\W/.test(value.slice(0, 2));
  if (/\w/.test(separator)) return isStrong && (secrecy === 'password' || looksRandom(value));
  if (name === 'password' && /\bmachine \S+ $/.test(lead)) return true;
  if (SETTER.test(lead)) return isStrong || /^;?[ \t]*(?:$|[\r\n]| #)/.test(after);
  if (!/^;?[ \t]*(?:$|[\r\n]| #)/.test(after)) return secrecy === 'password' && isStrong && looksRandom(value);
  const isKeyword =
    secrecy === 'password' &&
    !/^(?:password|passphrase|passwd|pw|pwd)$/i.test(name) &&
    /^[a-z_-]+$|^[A-Z]+_[A-Z_]+$/.test(name);
  if (LINE_START.test(lead))
    return isStrong || ((isKeyword || /^password$|community$/.test(name)) && !/[#;>] +$/.test(lead));
  return isStrong && (secrecy === 'password' || looksRandom(value));
}

/** A passphrase may be a sentence, but hardly one about passphrases. */
function isPassphrase(value: string, name: string): boolean {
  return /phrase|psk/i.test(name) && !/pass|key|optional|string|invalid|error/i.test(value);
}

/** A parser has tokens too. These names leave no doubt. */
function isCredentialName(name: string): boolean {
  return (
    /^[A-Z\d]+_[A-Z\d_]+$|^(?:TOKEN|SECRET|APIKEY)$/.test(name) ||
    /(?:api|auth|access|refresh|private|bot|admin|master|encryption)[_.-]?(?:key|token)|community/i.test(name)
  );
}

/** As in `this.password = password`, or a constant that names a field. */
function repeatsName(value: string, name: string): boolean {
  const letters = (text: string): string => text.replace(/[^A-Za-z\d]/g, '').toLowerCase();
  // These two are also what people really choose.
  if (value === 'password' || value === 'secret') return /^(?:this|self)\./.test(name);
  return letters(name.slice(name.lastIndexOf('.') + 1)) === letters(value);
}

function matchAt(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(text);
}
