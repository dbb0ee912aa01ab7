import type { CopilotEvent } from '../../core/events.js';
import type { Wait } from '../../core/shell.js';
import { paragraph, widthOf } from '../../text/columns.js';
import { keyHint, keyRows } from '../card/card-keys.js';
import { noticeRows } from '../text/event-rows.js';
import { countdownRow, isSameWait, phaseLabel, spinnerRow } from '../text/spinner.js';
import type { Theme } from '../text/theme.js';

/** What the user is waiting for. */
export interface Activity {
  label: string;
  since: number;
  /** Set while a request that failed waits to be made again. */
  retry?: { message: string; at: number };
  /** Set while an approved command is under way. */
  command?: { callId: string; wait: Wait };
}

/** Most commands end sooner, and keys that flash by are noise. */
const OFFER_KEYS_AFTER_MS = 1000;

const WAITS_FOR_USER: Record<Exclude<Wait, 'running'>, string> = {
  password: 'type the password there',
  question: 'answer its question there',
  pager: 'a pager is open there (q quits)',
  editor: 'an editor is open there',
};

/** Undefined between turns. */
export function nextActivity(current: Activity | undefined, event: CopilotEvent, now: number): Activity | undefined {
  const doing = (label: string): Activity => (current?.label === label ? current : { label, since: now });
  switch (event.type) {
    case 'request':
    case 'aside':
      return { label: 'working', since: now };
    case 'phase': {
      const label = phaseLabel(event);
      return current && { label, since: isSameWait(label, current.label) ? current.since : now };
    }
    case 'countdown': {
      const retry = { message: event.message, at: now + event.untilMs - Date.now() };
      return current && { label: 'trying again', since: retry.at, retry };
    }
    case 'rehearsing':
      return current && doing('rehearsing');
    case 'thinking':
      return current && doing('thinking');
    case 'text':
      return current && doing('writing');
    case 'reply_end':
    case 'answer':
      // A background task's card may be answered while a command runs.
      if (event.type === 'answer' && current?.command) return current;
      return current && { label: 'working', since: now };
    case 'waiting':
      return current && { ...doing('running'), command: { callId: event.callId, wait: event.wait } };
    case 'tool_result':
      return current?.command?.callId === event.callId ? doing('working') : current;
    case 'done':
      return undefined;
    default:
      return current;
  }
}

export function waitsForUser(activity: Activity): boolean {
  return activity.command !== undefined && activity.command.wait !== 'running';
}

export function activityRows(activity: Activity, now: number, width: number, theme: Theme): string[] {
  const { label, since, command, retry } = activity;
  if (command && command.wait !== 'running') {
    const message = `The shell is waiting for you: ${WAITS_FOR_USER[command.wait]}.`;
    return paragraph(message, width, theme.yellow.bold(' ? '), theme.yellow);
  }
  const spinner = retry ? countdownRow(retry.at - now, width, theme) : spinnerRow(label, now - since, width, theme);
  if (!command) {
    const hinted = spinner + theme.dim(' · esc stops');
    return [...(retry ? noticeRows(retry.message, width, theme) : []), widthOf(hinted) <= width ? hinted : spinner];
  }
  if (now - since < OFFER_KEYS_AFTER_MS) return [spinner];
  const hints = [
    keyHint('ctrl-o', 'hand over the output so far', theme),
    keyHint('ctrl-c', 'interrupt', theme),
    theme.dim('or keep waiting'),
  ];
  return [spinner, ...keyRows(hints, width)];
}
