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

/** Takes out each command that begins with a space, and what it printed, from text with no marks. */
export function withoutPrivateCommands(screen: string): string {
  const prompt = new RegExp(String.raw`^((?:\S+ ){0,3}?\S*[${PROMPT_SIGNS}])(?: (.*))?$`, 'u');
  let hiddenAfter: string | undefined;
  const lines = screen.split('\n').filter((line) => {
    const [, shown, typed = ''] = prompt.exec(line) ?? [];
    if (shown === undefined) return hiddenAfter === undefined;
    // Only a prompt like the one that began a private command can end it.
    if (hiddenAfter && (shown[0] !== hiddenAfter[0] || shown.at(-1) !== hiddenAfter.at(-1))) return false;
    hiddenAfter = /^ {1,4}\S/.test(typed) ? shown : undefined;
    return hiddenAfter === undefined;
  });
  return lines.join('\n');
}
