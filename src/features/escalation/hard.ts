interface Sign {
  /** Ends the sentence `This request looks hard: …`. */
  reason: string;
  holds(request: string): boolean;
  /** It means something only after an earlier request. */
  followsUp?: boolean;
}

/** A request stands before or after what is pasted with it, whose words say nothing of it. */
const ENDS = 400;
const MIN_STEPS = 4;
const says = (pattern: RegExp): Sign['holds'] => pattern.test.bind(pattern);

const SIGNS: Sign[] = [
  {
    reason: 'you asked for more thought',
    holds: says(/\bthink (?:hard|harder|carefully|deeply)\b|\b(?:stronger|bigger|smarter) model\b/i),
  },
  {
    reason: 'the last try did not work',
    followsUp: true,
    holds: says(
      /\bstill (?:fail|broken|wrong|crash|(?:does|do|is)(?:n['’]?t| not) work|not work|the same)|\b(?:that|it|this) (?:did(?:n['’]?t| not) (?:work|help|fix)|is wrong|made it worse)|\bsame error\b/i,
    ),
  },
  {
    reason: 'it takes design or a wide change',
    holds: says(
      /(?:^|[.,;:?!]\s+|\b(?:please|you|to|and|then|i|we|me)\s+)(?:(?:re)?design|(?:re)?architect|refactor|restructure|implement|(?:rewrite|port|migrate)\b.{1,80}\b(?:to|from|in))\s|\btrade-?offs?\b|\b(?:migration|rollout) (?:plan|strategy)\b/i,
    ),
  },
  {
    reason: 'its fault is hard to find',
    holds: says(
      /\b(?:root cause|race condition|deadlock(?:s|ing|ed)?\b|memory leak|leak(?:s|ing) memory|intermittent|flaky|segfault|only (?:fails|happens|crashes)|(?:fails|crashes|hangs) (?:only|sometimes|randomly))/i,
    ),
  },
  {
    reason: 'it asks for a review',
    holds: says(
      /\b(?:security|code) (?:review|audit)\b|\b(?:review|audit)\b.{1,80}\bfor (?:bugs|security|vulnerab|correctness)/i,
    ),
  },
  {
    reason: 'it has many steps',
    holds: (request) => (request.match(/(?:^|\s)\d\d?[.)]\s|\bthen\b/gi) ?? []).length >= MIN_STEPS,
  },
];

/** Why a small model is likely to fail at this, going by its English words. Asking a model would cost a wait. */
export function whyHard(request: string, isFirst: boolean): string | undefined {
  const text = request.length > 2 * ENDS ? `${request.slice(0, ENDS)}\n${request.slice(-ENDS)}` : request;
  const prose = text.replace(/`[^`]*`|\S*\w[./]\w\S*/g, 'x').trim();
  return SIGNS.find(({ holds, followsUp }) => !(followsUp && isFirst) && holds(prose))?.reason;
}
