/** What the text before the cursor says about who is waiting. Each function takes that one line. */

const SECRET = /\b(?:pass(?:word|phrase|code)|pin|token|secret|verification code|otp)\b[^\n]*: ?$/i;
const CHOICE =
  /[[(]\s*y(?:es)?\s*[/,|]\s*n[^\n]*$|\? ?(?:[[(][^\n]*[\])]:? ?)?$|\b(?:press|hit) (?:any key|enter|return)/i;
const PAGER = /^(?::|.*\(END\)|.*--More--.*|lines \d+-\d+.*|.*Manual page .*) ?$/;
const CONTINUATION = /^(?:(?:[a-z]*quote|heredoc|cmdsubst|cmdand|cmdor|pipe|for|while|if|then|else|case|cursh) ?)*> $/;

/** The marks that prompts commonly end with. */
export const PROMPT_SIGNS = '$#%>❯➜λ»';

export function asksSecret(line: string): boolean {
  return SECRET.test(line);
}

export function asksOutright(line: string): boolean {
  return SECRET.test(line) || CHOICE.test(line);
}

/** A question, or just as well a label that a slow program has yet to finish. */
export function mayAsk(line: string): boolean {
  return /[:>$#%❯\])] $|:$/.test(line);
}

export function isPagerLine(line: string): boolean {
  return PAGER.test(line);
}

export function isContinuation(line: string): boolean {
  return CONTINUATION.test(line);
}

export function isLoginPrompt(line: string): boolean {
  return /[\w.-]+@[\w.-]+[^\n]*[$#%>] $/.test(line);
}

/** A script's own question may end in `>`, and a progress line in `%`. */
export function endsLikeShellPrompt(line: string): boolean {
  return /(?:[$#❯]|(?<!\d)%) $/.test(line) || isLoginPrompt(line);
}
