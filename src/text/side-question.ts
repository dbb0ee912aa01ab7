const FILLER = /^(?:(?:and|but|so|also|oh|hm+|hey|wait|sorry|ok(?:ay)?|just curious)\b[\s,:.!-]*)+/i;
const MARKED =
  /^(?:btw|by the way|meanwhile|in the meantime|(?:quick|side) question|while (?:that|it|this|we|you) \w+)\b[\s,:.!-]*/i;
const ASKS =
  /^(?:what|whats|which|who|whose|why|when|where|how|is|are|was|were|does|did|will (?:it|this|that)|do (?:i|you|we)|explain|tell me|remind me)\b|[?？]$/i;
const ASKS_FOR_WORDS = /^(?:please,? )?(?:can|could|would|will) you (?:please )?(?:explain|tell me|remind me)\b/i;
/** A refusal or another way, however politely it is put. */
const STEERS = [
  /^(?:no|nope|stop|cancel|don['’]?t|please|actually|maybe|just|use|try|run|add|skip|make|do (?:it|that|the))\b/i,
  /^(?:can|could|would|will|can['’]?t|couldn['’]?t|shouldn['’]?t) (?:you|we)\b/i,
  /^(?:(?:how|what) about|why (?:not|don['’]?t))\b/i,
  /\binstead\W*$/i,
];

/** Whether a text that is sent during a step only asks, and so leaves the step as it is. A wrong yes costs nothing. */
export function isSideQuestion(sent: string): boolean {
  const text = sent.trim().replace(FILLER, '').replace(MARKED, '');
  if (ASKS_FOR_WORDS.test(text)) return true;
  return ASKS.test(text) && !STEERS.some((pattern) => pattern.test(text));
}
