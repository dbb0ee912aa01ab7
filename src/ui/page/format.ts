import { printable } from '../../privacy/control-characters.js';

export interface Folders {
  cwd?: string;
  home?: string;
}

/** Text in which every character counts: a carriage return is spelled out too. */
export const exact = (text: string): string => printable(text.replaceAll('\r', '^M'));
export const oneLine = (text: string): string => exact(text).replaceAll('\n', '^J');
export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** A path as the user would write it. */
export function brief(path: string, { cwd, home }: Folders): string {
  if (cwd && path.startsWith(`${cwd}/`)) return path.slice(cwd.length + 1);
  return home && `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}

export const clock = (time: string): string => new Date(time).toLocaleTimeString([], { timeStyle: 'short' });

function dayOf(time: string): string {
  const midnight = (date: Date): number => date.setHours(0, 0, 0, 0);
  const daysAgo = Math.round((midnight(new Date()) - midnight(new Date(time))) / 86_400_000);
  return ['Today', 'Yesterday'][daysAgo] ?? new Date(time).toLocaleDateString([], { dateStyle: 'full' });
}

export function byDay<Item>(items: readonly Item[], timeOf: (item: Item) => string): [string, Item[]][] {
  const days = new Map<string, Item[]>();
  for (const item of items) {
    const day = dayOf(timeOf(item));
    days.set(day, [...(days.get(day) ?? []), item]);
  }
  return [...days];
}
