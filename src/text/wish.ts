import type { Wish } from '../core/model.js';

/** A request stands before or after what is pasted with it. */
const ENDS = 500;

// These see lower case. With `i` they take longer to compile, and each start waits for that.
const SENTENCE_END = /(?<=[.?!;:])\s+|\n+/;
const ASKS = /(?:^|, (?:but |and |so )?)(?:what|which|who|whose|why|when|where|how|is|are|was|does|did|should)\b|\?$/;
const ASKS_POLITELY = /^(?:please,? )?(?:can|could|would|will) (?:you|we)\b(?! (?:please )?(?:explain|tell me how))/;
const NOT_TO_RUN =
  /\b(?:don['’]?t|do not|without|never) (?:actually )?(?:run|execut|do|chang)\w* (?:it|that|this|them|anything)\b/;
const ABOUT_MEANING = [
  /\bwhat (?:would|will)\b.{1,200}\b(?:do|happen)|\bwhat (?:would )?happens? (?:if|when)\b|\bis it safe\b/,
  /\bwhat (?:does|do)\b.{1,200}\b(?:mean|stand for)\b/,
  // A lone file has to be read before it can be explained.
  /\bwhat (?:does|do) (?!(?:\S+\.\w+|(?:this|that|the|my) (?:\w+ )?(?:script|file|project|repo\w*|function)) do\b).{1,200}\bdo\b/,
  /\bexplain:? (?:the command |this command:? )?`/,
];
const ABOUT_METHOD =
  /\bhow (?:(?:do|can|could|would|should) (?:i|you|one|we)|to)\b|\b(?:what|which)(?:['’]s| is)? (?:the |a )?command\b|\b(?:give|show) me (?:an? |some )?examples?\b/;
/** A file, a path, or a word that points at the user's own machine. */
const ABOUT_HERE =
  /[\w*]\.[a-z][a-z\d]{0,5}\b|(?:^|\s)[~.]*\/\w|\b(?:here|this|these|my|our|i|current(?:ly)?|now|installed|running|under)\b/;
/** How a question shows that its answer is the same on every machine. */
const IN_GENERAL =
  /\b(?:by default|conventionally|usually|typically|normally|in general|generally|(?:on|in) (?:unix|posix))\b|\bwhat(?:['’]s| is) an?\b|\b(?:in|of|does) an? \w+(?: \w+)?\??$/;

const TO_SEE = /^(?:please,? )?(?:show|list|display|print|find|cat|tail)\b/i;
const AND_MORE = /[,;?\n]|\. |\b(?:and|then|why|how|out|whether|if|which|what|bugs?|errors?|cause|wrong|summar\w+)\b/i;

/** Whether a command's output is the whole answer. */
export function asksOnlyToSee(request: string): boolean {
  return TO_SEE.test(request) && !AND_MORE.test(request);
}

/** Whether the request gives leave to write over files. A doubtful one does not. */
export function wantsOverwrite(request: string): boolean {
  const text = request.toLowerCase();
  const says =
    /\b(?:overwrit(?:e|ing)|in[ -]place(?! of)|replac(?:e|ing) the (?:originals?|old (?:ones?|files?)|existing))\b/;
  return (
    says.test(text) && !/\b(?:no|not|never|without|avoid\w*|rather|instead|unless|before|dont)\b|n['’]t\b/.test(text)
  );
}

export function pointsHere(request: string): boolean {
  return ABOUT_HERE.test(request.toLowerCase());
}

/** Several parts ask about one request, and V8 compiles a pattern anew, and slowly, on its second use. */
let last: { request: string; wish: Wish } | undefined;

/** What the user is after, as far as the words show. It decides whether a code block is a call or an illustration. */
export function wishIn(request: string): Wish {
  if (last?.request !== request) last = { request, wish: readWish(request) };
  return last.wish;
}

function readWish(request: string): Wish {
  const text = (request.length > 2 * ENDS ? `${request.slice(0, ENDS)}\n${request.slice(-ENDS)}` : request)
    .trim()
    .toLowerCase();
  if (NOT_TO_RUN.test(text)) return 'explanation';
  const last = text.split(SENTENCE_END).at(-1) ?? '';
  if (ASKS_POLITELY.test(last) || /^(?:and |then |now |please )*(?:do|run|fix) (?:it|that)\b/.test(last)) return 'job';
  if (ABOUT_MEANING.some((pattern) => pattern.test(text))) return 'explanation';
  if (ABOUT_METHOD.test(text)) return 'method';
  if (!(ASKS.test(last) || /^explain\b/.test(text)) || pointsHere(text)) return 'job';
  return IN_GENERAL.test(text) ? 'explanation' : 'fact';
}
