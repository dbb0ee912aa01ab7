import type { CommandRecord, PaneActivity, Place } from '../../core/shell.js';

type Clip = (text: string, maxBytes: number) => string;

const MAX_RECORDS = 8;
const MIN_OUTPUT_BYTES = 160;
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
      `[The shell is on another machine or account${place.via ? `, by ${place.via}` : ''}. Only run_command works there.]`,
    place.kind === 'repl' &&
      `[The pane shows a ${place.program} prompt, not a shell. run_command types ${place.program} input there.]`,
    place.busy && `[The shell is busy: ${place.busy}.]`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** What happened in the panes, within `maxBytes` of output. The latest text gets the most room. */
export function describeActivity(
  activities: readonly PaneActivity[],
  cwd: string | undefined,
  maxBytes: number,
  clip: Clip,
): string {
  const active = activities.filter(({ commands, screen }) => commands.length > 0 || screen?.trim());
  return active
    .map(({ pane, commands, screen }) => {
      let room = maxBytes / active.length;
      const take = (text: string, isLast: boolean): string => {
        const clipped = clip(text.trimEnd(), Math.max(MIN_OUTPUT_BYTES, Math.floor(isLast ? room : room * 0.75)));
        room -= Buffer.byteLength(clipped);
        return clipped;
      };
      const recent = commands.slice(-MAX_RECORDS);
      const shown = screen?.trim() ? [take(screen, recent.length === 0)] : [];
      for (const [index, record] of [...recent.entries()].reverse()) {
        shown.unshift(describeRecord(record, take(record.output, index === 0), cwd));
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

/** For the user, when the model will not get all that the last command printed. */
export function describeGap(activities: readonly PaneActivity[]): string | undefined {
  const last = activities.find(({ pane }) => !pane)?.commands.at(-1);
  if (!last || last.outputSeen === 'whole') return undefined;
  const state = last.outputSeen === 'partial' ? 'Only part of the output' : 'None of the output';
  return `${state} of \`${oneLine(last.command)}\` is still in the pane, and the model is told so. Run it again to show it all.`;
}

export function oneLine(text: string, maxLength = 60): string {
  return shorten(text.trim().replace(/\s+/g, ' '), maxLength);
}

function shorten(text: string, maxLength: number): string {
  return text.length > maxLength ? `${text.slice(0, maxLength - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;
}
