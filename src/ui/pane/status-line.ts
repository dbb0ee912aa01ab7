import type { Status } from '../../core/events.js';
import { counted, sizeInWords } from '../../core/quantities.js';
import { clip, oneLine, pack, phrases, widthOf } from '../../text/columns.js';
import type { Theme } from '../text/theme.js';

const SEPARATOR = ' · ';
const NEARLY_FULL = 0.8;
const MIN_MODEL_WIDTH = 10;
const MAX_PROFILE_WIDTH = 10;

/**
 * A narrow pane drops the memory, then the speed, and then shortens the context and the model's name. Where the
 * conversation may be sent is never left out.
 */
export function statusRows(status: Status, width: number, theme: Theme): string[] {
  const rowsOf = (items: string[]): string[] => pack(items, theme.dim(SEPARATOR), width);
  const fitsOneRow = (items: string[]): boolean => widthOf(items.join(SEPARATOR)) < width;
  const facts = essentials(status, width, theme);
  const extras = measurements(status).map((extra) => theme.dim(extra));
  const withExtras = (last: string[]): string[] | undefined =>
    [extras, extras.slice(0, 1), []].map((kept) => [...facts, ...kept, ...last]).find(fitsOneRow);
  const standing = [
    ...taskCounts(status),
    ...(status.watching ? ['watching'] : []),
    ...(status.sendsTo.length > 0 ? [`sends to ${oneLine(status.sendsTo.join(', '))}`] : []),
  ];
  const all = withExtras(standing.map((item) => theme.magenta(item)));
  if (all) return rowsOf(all);
  return [...rowsOf(withExtras([]) ?? facts), ...phrases(standing, width).map((row) => theme.magenta(row))];
}

function taskCounts({ tasks = [] }: Status): string[] {
  const waiting = tasks.filter(({ state }) => state === 'waiting').map(({ id }) => id);
  const working = tasks.length - waiting.length;
  return [
    ...(working > 0 ? [counted(working, 'task')] : []),
    ...(waiting.length > 0 ? [`task ${waiting.join(', ')} waits`] : []),
  ];
}

function essentials({ model, mode, profile, target, context }: Status, width: number, theme: Theme): string[] {
  const name = oneLine(model ?? 'no model yet');
  const facts = (brief: boolean): string[] => [
    { confirm: theme.dim, auto: theme.yellow, plan: theme.cyan }[mode](mode),
    ...(profile ? [theme.cyan(clip(oneLine(profile), MAX_PROFILE_WIDTH))] : []),
    ...(target ? [theme.dim(oneLine(target))] : []),
    ...(context ? [contextUse(context, brief, theme)] : []),
  ];
  const roomBeside = (parts: string[]): number => width - 1 - widthOf(['', ...parts].join(SEPARATOR));
  const parts = facts(roomBeside(facts(false)) < widthOf(name));
  return [theme.dim(clip(name, Math.max(MIN_MODEL_WIDTH, roomBeside(parts)))), ...parts];
}

function measurements({ tokensPerSecond: speed, memory }: Status): string[] {
  const processor = memory?.gpuShare ? `${Math.round(memory.gpuShare * 100)}% GPU` : 'CPU';
  return [
    ...(speed ? [`${speed.toFixed(speed < 10 ? 1 : 0)} tok/s`] : []),
    ...(memory ? [`${sizeInWords(memory.bytes)} ${processor}`] : []),
  ];
}

function contextUse({ used, window }: NonNullable<Status['context']>, brief: boolean, theme: Theme): string {
  const share = window > 0 ? used / window : 0;
  const percent = `${Math.round(share * 100)}%`;
  const size = Math.round(window / (window % 1024 === 0 ? 1024 : 1000));
  return (share >= NEARLY_FULL ? theme.yellow : theme.dim)(brief ? percent : `${percent} of ${size}k context`);
}
