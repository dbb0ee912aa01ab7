import type { CopilotEvent, PlanStep, ToolStatus } from '../../core/events.js';
import { clip, oneLine, paragraph } from '../../text/columns.js';
import type { Theme } from './theme.js';

/** A pasted log is sent whole, but not shown whole. */
const MAX_REQUEST_ROWS = 12;

export function requestRows(text: string, width: number, theme: Theme): string[] {
  const rows = paragraph(text, width, theme.cyan.bold(' › '), theme.bold);
  if (rows.length <= MAX_REQUEST_ROWS + 1) return rows;
  return [...rows.slice(0, MAX_REQUEST_ROWS), theme.dim(`   … ${rows.length - MAX_REQUEST_ROWS} more lines`)];
}

export function stepRows(status: ToolStatus, summary: string, width: number, theme: Theme): string[] {
  const failed = status === 'error' || status === 'refused';
  const mark = status === 'ok' ? theme.green('✓') : (failed ? theme.red : theme.dim)('✗');
  return paragraph(summary, width, ` ${mark} `, failed ? String : theme.dim);
}

export function resultRows(
  { status, summary, changed }: Extract<CopilotEvent, { type: 'tool_result' }>,
  width: number,
  theme: Theme,
): string[] {
  return [...stepRows(status, summary, width, theme), ...(changed ? paragraph(oneLine(changed), width, '   ') : [])];
}

export function noticeRows(message: string, width: number, theme: Theme): string[] {
  return paragraph(message, width, theme.yellow(' • '));
}

export function errorRows(message: string, width: number, theme: Theme): string[] {
  return paragraph(message, width, theme.red(' ✗ '), theme.red);
}

export function cutRows(width: number, theme: Theme): string[] {
  return paragraph('[the reply was cut off here]', width, ' ', theme.yellow);
}

export function sourceRows(source: string, width: number, theme: Theme): string[] {
  return paragraph(`cloud · ${oneLine(source)}`, width, ' ', theme.magenta.bold);
}

export function tokenRows(tokens: { prompt: number; reply: number }, width: number, theme: Theme, more = ''): string[] {
  return paragraph(`${tokens.prompt} tokens sent · ${tokens.reply} received${more}`, width, ' ', theme.dim);
}

/** For a pane with no room for the list: the current step, or else an empty row. */
export function planLine(steps: PlanStep[], width: number, theme: Theme): string[] {
  const index = steps.findIndex(({ state }) => state === 'current');
  const text = steps[index]?.text;
  return [text ? theme.dim(clip(` step ${index + 1} of ${steps.length}: ${oneLine(text)}`, width)) : ''];
}

export function planRows(steps: PlanStep[], width: number, theme: Theme): string[] {
  const looks = {
    done: { mark: theme.green('✓'), style: theme.dim },
    current: { mark: theme.cyan('▸'), style: theme.bold },
    pending: { mark: theme.dim('○'), style: String },
  };
  return steps.flatMap(({ text, state }, index) =>
    paragraph(text, width, ` ${looks[state].mark} ${theme.dim(`${index + 1}.`)} `, looks[state].style),
  );
}
