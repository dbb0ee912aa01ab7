/** What a sed or awk script does beside printing. */
export interface ScriptEffects {
  reads: string[];
  writes: string[];
  /** The shell commands that it runs. An empty one is put together as it runs. */
  runs: string[];
  /** It holds something that was not understood, or that reaches further than the lists show. */
  unproven: boolean;
}

export function inspectSed(script: string): ScriptEffects {
  const effects: ScriptEffects = { reads: [], writes: [], runs: [], unproven: false };
  let at = 0;
  const take = (pattern: RegExp): string => {
    pattern.lastIndex = at;
    const text = pattern.exec(script)?.[0] ?? '';
    at += text.length;
    return text;
  };
  const restOfLine = (): string => take(/[^\n]*/y).trim();
  const skipPast = (delimiter: string | undefined, isRegex: boolean): void => {
    while (at < script.length && script[at] !== delimiter) {
      if (script[at] === '\\') at += 2;
      else if (!isRegex || !take(/\[\^?\]?(?:\[:\w+:\]|[^\]\n]){0,200}\]/y)) at++;
    }
    if (at++ >= script.length) effects.unproven = true;
  };
  const skipAddress = (): void => {
    take(/[ \t]*[+~]?(\d+(~\d+)?|\$)?/y);
    if (script[at] !== '/' && script[at] !== '\\') return;
    if (script[at] === '\\') at++;
    skipPast(script[at++], true);
    take(/[IM]*/y);
  };

  for (take(/[\s;]*/y); at < script.length && !effects.unproven; take(/[\s;]*/y)) {
    skipAddress();
    if (take(/[ \t]*,/y)) skipAddress();
    take(/[ \t!]*/y);
    const command = script[at++] ?? '';
    if (command === 's' || command === 'y') {
      const delimiter = script[at++];
      skipPast(delimiter, command === 's');
      skipPast(delimiter, false);
      if (take(/[gpiImMe\d \t]*/y).includes('e')) effects.runs.push('');
    } else if (/[wW]/.test(command)) effects.writes.push(restOfLine());
    else if (/[rR]/.test(command)) effects.reads.push(restOfLine());
    else if (command === 'e') effects.runs.push(restOfLine());
    else if (command === '#') restOfLine();
    else if (/[aic]/.test(command)) take(/(\\.|[^\n\\])*/sy);
    else if (/[:btT]/.test(command)) take(/[ \t]*[^\s;}]*/y);
    else if (/[qQl]/.test(command)) take(/[ \d]*/y);
    else if (!/[{}=dDgGhHnNpPxzF]/.test(command)) effects.unproven = true;
  }
  return effects;
}
