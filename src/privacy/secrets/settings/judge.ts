import { fitsSecrecy, isCode, isRemark, isWordy, looksRandom } from '../values.js';
import type { Setting, Syntax } from './setting.js';

export interface Candidate extends Setting {
  value: string;
  isQuoted: boolean;
  /** The text that follows the value. */
  after: string;
}

const LINE_END = /^[ \t]*(?:$|[\r\n]| #| ->| [|│])/;
const DIRECTIVE_END = /^;?[ \t]*(?:$|[\r\n]| #)/;
/** Words after which a name and its value stand side by side. */
const SETTING_WORD = /(?:\bset(?: -\w{1,4}){0,3}|setenv|setx|^ENV|config(?: --\w+)?|_param|_header|#define)[ \t]+$/i;
const SETTING_CALL = /(?:define|env\w*(?:\.\w+)?|set\w*|put)\(\s?["']$|setopt\(\w+, ?$/i;
/** A parser has tokens too. These names leave no doubt. */
const CREDENTIAL_VARIABLE = /^[A-Z\d]+_[A-Z\d_]+$|^(?:TOKEN|SECRET|APIKEY|PASS)$/;
const CREDENTIAL_NAME = /(?:api|auth|access|refresh|private|bot|admin|master|encryption)[_.-]?(?:key|token)|community/i;
/** A variable that holds a secret is named for it. */
const VARIABLE_WORD = /pass|pw|secret|token|key|cred|hash|value|input|options|config|env|args|self|this/i;
/** Three words or more, as no keyword has. */
const JOINED_WORDS = /^[a-z]+(?:-[a-z]+){2,}$/;
const OPERATION = / (?:[-+|&?=:*]{1,3} |or )|\w[({]/;

const isPassword = ({ secrecy }: Setting): boolean => secrecy === 'password';
const isCredential = (setting: Setting): boolean =>
  isPassword(setting) || CREDENTIAL_VARIABLE.test(setting.name) || CREDENTIAL_NAME.test(setting.name);
const hasLettersAndDigits = (value: string): boolean =>
  value.length >= 6 && /[A-Za-z]/.test(value) && /\d/.test(value) && !/^\W|^.[/=]/.test(value);

const JUDGES: Record<Syntax, (candidate: Candidate) => boolean> = {
  fallback: () => true,
  otherwise: () => true,
  tight: isAssigned,
  spaced: isAssigned,
  colon: isAssigned,
  cell: isAssigned,
  compared: isStrong,
  glued: isGlued,
  argument: ({ name, lead, value }) =>
    /(?:^|\.)(?:set|with)/.test(name) || SETTING_CALL.test(lead) || (looksRandom(value) && /\(["']$/.test(lead)),
  prose: (candidate) =>
    isStrong(candidate) || (candidate.isQuoted && isPassword(candidate) && !isRemark(candidate.value)),
  blank: isDirective,
};

/** Whether what follows a telling name is its secret, and not code, prose or a reference. */
export function isSecret(candidate: Candidate): boolean {
  const { value, name, secrecy, syntax, isQuoted, after } = candidate;
  const mayHaveSpaces = /^(?:secret|pass)$/i.test(name) || (isQuoted && secrecy === 'token' && isCredential(candidate));
  if (!fitsSecrecy(value, mayHaveSpaces && value.includes(' ') ? 'password' : secrecy)) return false;
  // That quote closed a prompt, as in `input("Password: ") or input("Again: ")`.
  const isBetweenStrings = isQuoted && /^[\s,)]|[\s(]$/.test(value) && /^\w/.test(after);
  const isFolder = name === 'PWD' && value.startsWith('/');
  return !isBetweenStrings && !isFolder && !repeatsName(candidate) && JUDGES[syntax](candidate);
}

function isAssigned(candidate: Candidate): boolean {
  const { value, name, syntax, isQuoted } = candidate;
  const isVariable = !/[a-z]/.test(name);
  if (syntax !== 'spaced' && JOINED_WORDS.test(value)) return true;
  if (isQuoted) {
    const isMessage = isVariable ? syntax === 'spaced' : /^[A-Z]/.test(value);
    if (isMessage && isProse(candidate)) return false;
    return !isWordy(value) || isCredential(candidate) || /^(?:secret|pass)/.test(name);
  }
  if (syntax === 'tight' && isVariable) return true;
  // A test runner's verdict.
  if (name === 'PASS' || isExpression(candidate)) return false;
  if (syntax !== 'tight' && value.includes(' ') && (isProse(candidate) || isStatement(candidate))) return false;
  return !isWordy(value) || isWordInPlace(candidate);
}

/** On a line of its own in a file of settings, a password may have the form of a call or of a member. */
function isExpression(candidate: Candidate): boolean {
  const { value, after, syntax, opensLine } = candidate;
  const isAlone = opensLine && syntax !== 'spaced' && LINE_END.test(after);
  const isLikeCall = /^[\w!@#$%^&*+/=-]+\([\w!@#$%^&*+/=-]+\)?[^\s,;.]*$/.test(value);
  const isLikeMember = isPassword(candidate) && /^[\w.-]+$/.test(value) && !VARIABLE_WORD.test(value);
  return !(isAlone && (isLikeCall || isLikeMember)) && isCode(value + after);
}

function isStatement({ value, syntax, name }: Candidate): boolean {
  return /[;,{]$/.test(value) || (syntax === 'spaced' && !/phrase|psk/i.test(name) && OPERATION.test(value));
}

/** A plain word is a value where a file of settings would have one. Elsewhere it is prose or code. */
function isWordInPlace(candidate: Candidate): boolean {
  const { value, name, syntax, lead, opensLine, after } = candidate;
  const isNoVariable = /^[a-z]{6,}$/.test(value) && !VARIABLE_WORD.test(value);
  if (/^ ?[,)}]/.test(after)) return isPassword(candidate) && isNoVariable && syntax !== 'spaced';
  if (syntax === 'tight')
    return isCredential(candidate) || /^-|pass|secret/.test(name) || (isNoVariable && /[?&]$/.test(lead));
  if (!LINE_END.test(after)) return false;
  if (isPassword(candidate)) return opensLine || syntax !== 'spaced';
  if (name === 'secret' && syntax === 'colon') return opensLine && /^[a-z_-]{7,}$/.test(value);
  const isSettingsWord = isNoVariable && value.length > 6 && (syntax === 'colon' || !/token/i.test(name));
  return opensLine && (isCredential(candidate) || name === 'pass' || isSettingsWord);
}

/** `name:x` is also a file and its line, an image and its tag, or a part of an ARN. */
function isGlued(candidate: Candidate): boolean {
  const { value, lead, opensLine, after } = candidate;
  if (lead.endsWith(':') || /:|^[[{?+]|@sha/.test(value)) return false;
  if (lead.endsWith('/')) return isPassword(candidate) && isStrong(candidate) && looksRandom(value);
  if (looksRandom(value)) return true;
  return isPassword(candidate) && (opensLine || !isWordy(value)) && !/^\d{1,5}\b/.test(value) && !isCode(value + after);
}

/** `requirepass x` or `set -x API_KEY x`, as against any sentence that has the word. */
function isDirective(candidate: Candidate): boolean {
  const { value, name, lead, opensLine, isQuoted, after } = candidate;
  if (name.startsWith('-') || value.startsWith('-')) return false;
  const endsLine = DIRECTIVE_END.test(after);
  if (SETTING_WORD.test(lead)) return endsLine || hasLettersAndDigits(value);
  if (name === 'password' && /\bmachine \S+ $/.test(lead)) return true;
  if (isQuoted && isPassword(candidate) && !isWordy(value) && !value.includes(' ')) return true;
  const isCall = !isQuoted && isCode(value + after);
  if (!endsLine) return !isCall && isPassword(candidate) && isStrong(candidate) && looksRandom(value);
  if (!opensLine) return !isCall && isStrong(candidate);
  const isKeyword = /community$/.test(name) || (isPassword(candidate) && /^[a-z_-]{3,}$|^[A-Z]+_[A-Z_]+$/.test(name));
  const isComment = /[#;>] +$/.test(lead);
  return (!isCall && hasLettersAndDigits(value)) || (isKeyword && !isComment && !/^(?:passwd|pwd)$/.test(name));
}

function isStrong(candidate: Candidate): boolean {
  return hasLettersAndDigits(candidate.value) && (isPassword(candidate) || looksRandom(candidate.value));
}

/** A passphrase may be a sentence, but hardly one about passphrases. */
function isProse({ value, name }: Candidate): boolean {
  return isRemark(value) && (!/phrase|psk/i.test(name) || /pass|key|optional|string|invalid|error/i.test(value));
}

/** As in `this.password = password`, or a constant that names a field. */
function repeatsName({ value, name, syntax }: Candidate): boolean {
  const letters = (text: string): string => text.replace(/[\s_.-]/g, '').toLowerCase();
  // People really choose these two.
  if (value === 'password' || value === 'secret') return /^(?:this|self)\./.test(name);
  if (syntax !== 'spaced' && !/[a-z]/.test(name)) return value === name;
  return letters(name.slice(name.lastIndexOf('.') + 1)) === letters(value);
}
