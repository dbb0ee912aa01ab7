import type { Secrecy } from './names.js';

const NOT_A_VALUE =
  /^(?:\s*|true|false|yes|no|on|off|null|nil|none|undefined|unset|empty|required|optional|enabled|disabled|string|str|number|int|bool|boolean|bytes|any|object|unknown|void|await|new|n\/a|\d+\/(?:tcp|udp)|x+|[^\w\u00c0-\u1fff\u3040-\ud7ff]+|[|>][+-]?\d?|\W?(?:redacted|hidden|masked|filtered|sensitive(?: value)?|known after apply|not set|none|null)\W?)$/i;
/** A variable, a substitution, a template's blank, or a pointer into a store of secrets. */
const REFERENCE =
  /^(?:\\?\$\$?[({]|\\?\$\$?(?:[A-Z_][A-Z0-9_]*|[a-z_]+(?:[A-Z][a-z]+)*|\d)(?![\w$!#%^&*(])|`|\{[{%]|#\{|%[({]|<%|\{[\w.]*\}$|<[\w .'/|-]*>?$|%\w+%$|%[sdvq]$|@\w+@$|__\w+__$|!(?:Ref|Sub|GetAtt|vault|secret)\b|arn:aws|op:\/\/|(?:var|local|data|module)\.[a-z_]+\b|\[\.\.\. )/;
const PATH =
  /^(?:(?:~|\.{1,2}|[A-Z]:|\/(?:etc|run|var|home|root|usr|opt|srv|tmp|mnt|dev|bin|path|app|data|config|certs?|secrets?|Users))(?:[/\\]|$)|[\w./-]*\.(?:pem|key|crt|pub|txt|json|ya?ml|p12|jks|js|ts|py)$|https?:\/\/)/;
/** Words of a sentence about a secret, which a passphrase is unlikely to have. */
const REMARK =
  /\b(?:passwords?|passphrase|token|user|username|required|invalid|incorrect|must|should|cannot|not|error|failed|failure|denied|no such|optional|string|str|default|used?|enter|if|when|which|authenticat\w+|updated|changed)\b|[.:?]$/i;

export const isLiteral = (value: string): boolean => !NOT_A_VALUE.test(value) && !REFERENCE.test(value);

/** Letters and digits, or the two cases, take turns more often than in any word or name. */
export function looksRandom(value: string): boolean {
  const turns = value.match(/[a-z](?=[A-Z](?![a-z]{2})|\d)|[A-Z](?=\d)|\d(?=[A-Za-z])/g)?.length ?? 0;
  return turns >= 2 && turns * 10 >= value.length;
}

/** Made of words, as a name in a program is. */
export const isWordy = (value: string): boolean => /^[A-Za-z_.$@:/-]*$/.test(value) && !looksRandom(value);

export const isRemark = (value: string): boolean => value.includes(' ') && REMARK.test(value) && !looksRandom(value);

export function fitsSecrecy(value: string, secrecy: Secrecy): boolean {
  if (!isLiteral(value) || PATH.test(value)) return false;
  if (secrecy === 'password') return true;
  if (/\s|^\/[a-z_.-]+\/[a-z_./-]*$/.test(value)) return false;
  if (secrecy === 'token') return value.length >= 4 && !/^(?:[\d.]{1,7}|#[\da-f]{6})$/i.test(value);
  return (
    value.length >= 12 &&
    (looksRandom(value) || /^(?=.*\d)(?=.*[A-Z])[A-Za-z\d+/=]{32,}$/.test(value)) &&
    !/^\w+:\/\//.test(value)
  );
}

const ARGUMENTS =
  /^.(?:\s|$|["'`)\]{[]|[A-Za-z_$.]+(?:[,([ =]|[)\]>]+(?:[,;.:\s]|$))|\d{1,3}(?:[)\]][,;.]|, ))|^\[(?:\d|\d*:\d*)\](?:\s|$)|^\{[\da-f]{5,8} /;
const CALLEE = /^[!&*@]?[A-Za-z_$][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_$#][\w$]*)*/;

/** Tells an expression of a program from a value without quotes, which may have brackets too. `line` starts with it. */
export function isCode(line: string): boolean {
  if (/^[[{]|^\((?:[A-Za-z_]*[ ),.:]|0, |$)|^\/\S*\/[gimsuy]*[,;.]|^[bfru]{1,2}["']|^:\w+:/.test(line)) return true;
  const callee = CALLEE.exec(line)?.[0] ?? '';
  const rest = line.slice(callee.length);
  if (!callee || (looksRandom(callee) && !/[a-z]{6}|[a-z]{3}[._][a-z]{3}|\.\w*[A-Z][a-z]{4}/.test(callee)))
    return false;
  const isMember = /[.:>]/.test(callee);
  if (/^(?:[,;)\]}!:]|\s|$)/.test(rest))
    return (isMember && /^[,;)\]}!:]*(?:\s|$)/.test(rest) && !/\d$/.test(callee)) || /^\)+[:;,]?(?:\s|$)/.test(rest);
  if (isMember && rest.startsWith('@')) return /^@[\da-f]{5,8}\b/.test(rest);
  return /^[([<{]/.test(rest) && (isMember || /[a-z]_[a-z]/.test(callee) || ARGUMENTS.test(rest));
}
