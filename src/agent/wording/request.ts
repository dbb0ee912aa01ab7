import type { CommandRecord, PaneActivity, Place } from '../../core/shell.js';

type Fit = (output: string, maxBytes: number, fitting: { hasFailed?: boolean; cwd?: string }) => string;

const MAX_RECORDS = 8;
const MIN_OUTPUT_BYTES = 160;
const LEFT_OUT = '[output left out]';
const MAX_COMMAND_LENGTH = 1000;

/** A sentence, since a small model copies a bracketed list back, and then recites its tools in place of a call. */
export function describeSetting(place: Place, platform: string, now: Date): string {
  const date = [now.getFullYear(), now.getMonth() + 1, now.getDate()]
    .map((part) => String(part).padStart(2, '0'))
    .join('-');
  const system = place.remote ? undefined : ({ darwin: 'macOS', linux: 'Linux' }[platform] ?? platform);
  const login = place.remote && place.host ? [place.user, place.host].filter(Boolean).join('@') : undefined;
  const shell = [place.program, system && `on ${system}`, login && `as ${login}`].filter(Boolean).join(' ');
  return [
    `I am in ${place.cwd ? `folder ${place.cwd}` : 'a terminal'}, with ${shell}. Today is ${date}.`,
    place.remote &&
      `[The shell is on another machine or account${place.via ? `, by ${place.via}` : ''}. Commands run there, and files are read there.]`,
    place.kind === 'repl' &&
      `[The pane shows a ${place.program} prompt, not a shell. run_command types ${place.program} input there.]`,
    place.busy && `[The shell is busy: ${place.busy}.]`,
  ]
    .filter(Boolean)
    .join('\n');
}

/**
 * What happened in the panes. The latest failure has room of its own, so that what a warm-up has read up to there stays
 * as it was when more commands follow. Of the rest, the latest text gets the most.
 */
export function describeActivity(
  activities: readonly PaneActivity[],
  cwd: string | undefined,
  { terminalBytes, failureBytes }: { terminalBytes: number; failureBytes: number },
  fit: Fit,
): string {
  const active = activities.filter(({ commands, screen }) => commands.length > 0 || screen?.trim());
  return active
    .map(({ pane, commands, screen }) => {
      const share = terminalBytes / active.length;
      let room = share;
      const take = (text: string, isOldest: boolean, hasFailed = false): string => {
        const bytes = Math.floor(isOldest || room === share ? room : room * 0.75);
        if (bytes < MIN_OUTPUT_BYTES && Buffer.byteLength(text) > Math.max(bytes, MIN_OUTPUT_BYTES / 2))
          return LEFT_OUT;
        const fitted = fit(text.trimEnd(), Math.max(bytes, MIN_OUTPUT_BYTES), { hasFailed, cwd });
        room -= Buffer.byteLength(fitted);
        return fitted;
      };
      const recent = commands.slice(-MAX_RECORDS);
      const failure = recent.findLast(({ exitCode }) => exitCode);
      const shown = screen?.trim() ? [take(screen, recent.length === 0)] : [];
      for (const [index, record] of [...recent.entries()].reverse()) {
        const output =
          record === failure
            ? fit(record.output.trimEnd(), Math.floor(failureBytes / active.length), { hasFailed: true, cwd })
            : take(record.output, index === 0, Boolean(record.exitCode));
        if (record === failure) room = share - failureBytes / active.length;
        shown.unshift(describeRecord(record, output, cwd));
      }
      if (commands.length > recent.length)
        shown.unshift(`[${commands.length - recent.length} earlier commands are left out]`);
      return fence('terminal', shown.join('\n'), pane ? ` pane="${pane}"` : '');
    })
    .join('\n');
}

function describeRecord(record: CommandRecord, output: string, cwd: string | undefined): string {
  const facts = [
    record.exitCode === undefined ? 'still running' : `exit code ${record.exitCode}`,
    record.cwd !== cwd && `in ${record.cwd}`,
    record.outputSeen === 'partial' && 'only part of its output was seen',
    record.outputSeen === 'missing' && 'its output is missing: it was not seen',
  ];
  const command = shorten(record.command, MAX_COMMAND_LENGTH);
  return [`$ ${command}`, output, `[${facts.filter(Boolean).join(', ')}]`].filter(Boolean).join('\n');
}

/** Marks text as data. It cannot close its own tag. */
export function fence(tag: string, text: string, attributes = ''): string {
  return `<${tag}${attributes}>\n${text.replaceAll(`</${tag}>`, `<\\/${tag}>`)}\n</${tag}>`;
}

const POINTS_BACK = /\b(?:output|print|result|error|warning|above|last|just|that\b|sa(?:y|id)\b)|\b(?:this|it)\W*$/i;

/** For the user, when the model will not get all that the last command printed. */
export function describeGap(activities: readonly PaneActivity[], request: string): string | undefined {
  const last = activities.find(({ pane }) => !pane)?.commands.at(-1);
  if (!last || last.outputSeen === 'whole') return undefined;
  // After `clear`, most requests are about something else.
  if (last.exitCode === 0 && last.outputSeen === 'missing' && !POINTS_BACK.test(request)) return undefined;
  const state = last.outputSeen === 'partial' ? 'Only part of the output' : 'None of the output';
  return `${state} of \`${oneLine(last.command)}\` is still in the pane, and the model is told so. Run it again to show it all.`;
}

export function oneLine(text: string, maxLength = 60): string {
  return shorten(text.trim().replace(/\s+/g, ' '), maxLength);
}

function shorten(text: string, maxLength: number): string {
  return text.length > maxLength ? `${text.slice(0, maxLength - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;
}

/** For the user, so without the orders that the fault gives the model. */
export function askingAgain(fault = ''): string {
  return `Asking the model again. ${fault.replace(/(?:^| )(?:Call|Write|Leave out) [^.]*\.$/, '')}`.trimEnd();
}
