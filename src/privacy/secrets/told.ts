import type { SecretVault } from './vault.js';

const SECRET_NAME =
  /\b(?:pass(?:word|phrase|code|wd)|pin|secret|token|(?:api|access|private|licen[cs]e|recovery) (?:key|code))/i.source;
/** "The password for db1 is x", "password: x" and "with password x". The patterns for terminal text pass prose over. */
const TOLD_IN_WORDS = [
  new RegExp(
    `${SECRET_NAME}(?: (?:for|of|to|on|at)(?: \\S+){1,4}?)?(?: (?:is|was)(?: now| still)?:? | ?[:=] ?)(\\S+)`,
    'gi',
  ),
  /\b(?:with|using|and|use|has)(?: the)? pass(?:word|phrase|code) (?!is |was |for |of |to )(\S+)/gi,
];
/** What tells where a secret is, or what it is like, in place of its value. */
const NO_VALUE =
  /^(?:[`"']?(?:[~.]?\/|\$[A-Z_{(])|(?:in|on|at|under|inside|from|not|never|only|the|an?|stored|kept|saved|set|read|held|managed|rotated|changed|required|needed|valid|expired|empty|missing|optional|file|manager|login|auth\w*|prompts?|protection)\b[.,;]?$)/i;

export function secretsToldIn(text: string): string[] {
  const values = TOLD_IN_WORDS.flatMap((pattern) => [...text.matchAll(pattern)].map(([, value = '']) => value));
  return values.filter((value) => !NO_VALUE.test(value));
}

/** Has what a request tells in words withheld from then on. A plain word stays, as in "the password is wrong". */
export function learnToldSecrets(request: string, vault: SecretVault): void {
  for (const told of secretsToldIn(request)) {
    const value = told.replace(/^[`"'(]+|[`"').,;?]+$/g, '');
    if (/\p{L}/u.test(value) && /[^\p{L}'’!-]/u.test(value)) vault.learn(`PASSWORD=${value}`);
  }
}
