import { isFailureReport, isLog } from '../../terminal/output/condense/output-kinds.js';
import { linesBehind, linesCutMark } from '../../terminal/output/cut-marks.js';
import { keywordsOf } from '../context/asked-about.js';
import type { TurnScope } from '../scope.js';
import { fence } from './request.js';

const LONG_LINE = /^.{2000,}$/gm;
/** Up to a place between the values of JSON or the tags of XML, where a break parts no word or secret. */
const ROW = /.{500}.{0,500}?(?:[}\]"],(?= ?["{[])|>(?=<))/g;
/** One example of each kind of line would give these a wrong answer. */
const NEEDS_EVERY_LINE =
  /\b(?:(?:slow|fast|long|short|larg|bigg|small|high|low|busi|lat|new)est|average|median|total|top \d|unique|distinct|sort|convert|extract|translate|last (?:\w+ )?(?:line|entry|message|request|thing))/i;
const FOR_COUNTS = 'For a count or a sum, name a file in the question instead.';

/**
 * A log or a failure's report is condensed when it would be a long wait. Of anything else, the model gets as much as
 * the window takes. It can read the rest, and the user is told of the cut.
 */
export function pipedForModel(text: string, request: string, { thread, emit, vault }: TurnScope): string {
  const { outputCache, budget } = thread;
  const bytes = Buffer.byteLength(text);
  const room = isLog(text) ? budget.patientBytes : isFailureReport(text) ? 2 * budget.failureBytes : bytes;
  if (bytes > room && (bytes > budget.askedBytes || !NEEDS_EVERY_LINE.test(request))) {
    const condensed = outputCache.fit(text, Math.min(room, budget.askedBytes), { about: keywordsOf(request) });
    const message = `The piped input is condensed to its errors and what stands out, and the model can ask for more. ${FOR_COUNTS}`;
    emit({ type: 'notice', message });
    return fence('input', condensed);
  }
  if (bytes <= budget.askedBytes) return fence('input', text);
  // The rest is read by lines, so it would be out of reach inside a long one.
  const whole = text.replace(LONG_LINE, (line) => line.replace(ROW, '$&\n'));
  const clipped = outputCache.clip(whole, budget.askedBytes);
  if (whole !== text) vault.learn(text, clipped);
  const isCutMark = (line: string): boolean => line === linesCutMark(linesBehind(line));
  const lines = clipped.split('\n').slice(0, -1);
  const [shown, all] = [
    lines.filter((line) => !isCutMark(line)).length,
    lines.reduce((sum, line) => sum + linesBehind(line), 0),
  ];
  const part = shown < all ? `${shown} of its ${all} lines` : 'only the ends of its long lines';
  const message = `The piped input is cut to fit the model's window: it gets ${part}, and can ask for more. ${FOR_COUNTS}`;
  emit({ type: 'notice', message });
  return fence('input', clipped);
}
