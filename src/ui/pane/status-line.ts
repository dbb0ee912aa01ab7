import type { Status } from '../../core/events.js';
import { clip, oneLine, pack, paragraph, widthOf } from '../text/columns.js';
import type { Theme } from '../text/theme.js';

const SEPARATOR = ' · ';
const NEARLY_FULL = 0.8;
const MIN_MODEL_WIDTH = 10;

/** A narrow pane shortens the model's name. Where the conversation may be sent is never left out. */
export function statusRows({ model, mode, target, context, sendsTo }: Status, width: number, theme: Theme): string[] {
  const name = oneLine(model ?? 'no model yet');
  const facts = (brief: boolean): string[] => [
    { confirm: theme.dim, auto: theme.yellow, plan: theme.cyan }[mode](mode),
    ...(target ? [theme.dim(oneLine(target))] : []),
    ...(context ? [contextUse(context, brief, theme)] : []),
  ];
  const roomBeside = (parts: string[]): number => width - 1 - widthOf(['', ...parts].join(SEPARATOR));
  const parts = facts(roomBeside(facts(false)) < widthOf(name));
  const items = [theme.dim(clip(name, Math.max(MIN_MODEL_WIDTH, roomBeside(parts)))), ...parts];
  const separator = theme.dim(SEPARATOR);
  if (sendsTo.length === 0) return pack(items, separator, width);

  const sends = `sends to ${oneLine(sendsTo.join(', '))}`;
  if (widthOf(sends) < width) return pack([...items, theme.magenta(sends)], separator, width);
  return [...pack(items, separator, width), ...paragraph(sends, width, ' ', theme.magenta)];
}

function contextUse({ used, window }: NonNullable<Status['context']>, brief: boolean, theme: Theme): string {
  const share = window > 0 ? used / window : 0;
  const percent = `${Math.round(share * 100)}%`;
  const size = Math.round(window / (window % 1024 === 0 ? 1024 : 1000));
  return (share >= NEARLY_FULL ? theme.yellow : theme.dim)(brief ? percent : `${percent} of ${size}k context`);
}
