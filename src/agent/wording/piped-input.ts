import { linesBehind, linesCutMark } from '../../terminal/output/cut-marks.js';
import type { TurnScope } from '../scope.js';
import { fence } from './request.js';

const LONG_LINE = /^.{2000,}$/gm;
/** Up to a place between the values of JSON or the tags of XML, where a break parts no word or secret. */
const ROW = /.{500}.{0,500}?(?:[}\]"],(?= ?["{[])|>(?=<))/g;

/** As much of the input as the window takes. The model can read the rest, and the user is told of the cut. */
export function pipedForModel(text: string, { thread, emit, vault }: TurnScope): string {
  const { outputCache, budget } = thread;
  if (Buffer.byteLength(text) <= budget.askedBytes) return fence('input', text);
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
  emit({
    type: 'notice',
    message:
      `The piped input is cut to fit the model's window: it gets ${part}, and can ask for more. ` +
      'For a count or a sum, name a file in the question instead.',
  });
  return fence('input', clipped);
}
