import { Failure, messageOf } from '../core/failure.js';

const STRING = /"(?:[^"\\\n]|\\.)*"?/.source;
const COMMENT = new RegExp(`${STRING}|//.*|/\\*[^]*?(?:\\*/|$)`, 'g');
const LAST_COMMA = new RegExp(`${STRING}|,(?=\\s*[}\\]])`, 'g');

/** Blanks the comments and trailing commas that editors allow in JSON. Every line keeps its number. */
export function withoutComments(text: string): string {
  return text.replace(COMMENT, blank).replace(LAST_COMMA, blank);
}

export function hasComments(text: string): boolean {
  return text.replace(COMMENT, blank) !== text;
}

function blank(found: string): string {
  return found.startsWith('"') ? found : found.replace(/./g, ' ');
}

/** A fault names its line and never quotes it, as the parser's own message would: the file may hold keys. */
export function parseUserJson(text: string, path: string, example: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const line = text.slice(0, validLength(text)).trimEnd().split('\n').length;
    throw new Failure('failed', `${path}, near line ${line}: this is not valid JSON.`, {
      cure: `Write it as ${example}.`,
    });
  }
}

/** The length of the shortest start of the text that nothing could complete. Node 20 gives no position for most faults. */
function validLength(text: string): number {
  let [low, high] = [0, text.length];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (couldContinue(text.slice(0, middle))) low = middle + 1;
    else high = middle;
  }
  return low;
}

function couldContinue(start: string): boolean {
  try {
    JSON.parse(start);
    return true;
  } catch (error) {
    const message = messageOf(error);
    return message.startsWith('Unexpected end') || Number(/at position (\d+)/.exec(message)?.[1]) >= start.length;
  }
}
