import type { HistoryEntry } from '../../core/messages.js';
import { counted, localTime } from '../../core/quantities.js';
import { printable } from '../../privacy/control-characters.js';
import type { Chat } from '../../store/chats.js';
import { clipOutput } from '../../terminal/output/clip.js';
import { clip, oneLine } from '../../text/columns.js';

const TITLE_WIDTH = 50;
const RECAP = { requests: 3, steps: 6, requestBytes: 400, replyBytes: 400, lastReplyBytes: 1500 };

export function chatLabel({ id, changed, title, excerpt }: Chat): string {
  const found = excerpt && !title.startsWith(excerpt) ? ` · ${excerpt}` : '';
  return `${id}  ${localTime(changed)}  ${found ? clip(oneLine(title.slice(0, 1000)), TITLE_WIDTH / 2) : title}${found}`;
}

export function chatList(chats: readonly Chat[]): string {
  const rows = chats.flatMap(({ id, changed, title, excerpt }) => [
    `${oneLine(id)}  ${localTime(changed)}  ${clip(oneLine(title.slice(0, 1000)), TITLE_WIDTH)}`,
    ...(excerpt && !title.startsWith(excerpt) ? [`    ${oneLine(excerpt)}`] : []),
  ]);
  return rows.join('\n');
}

/** Every request, reply, call and result. */
export function wholeTranscript(entries: readonly HistoryEntry[]): string {
  const calls = new Map<string, string>();
  const blocks = entries.map(({ message, request, gist }) => {
    if (message.role === 'user') return request ? marked('› ', request) : gist.map((line) => `• ${line}`).join('\n');
    if (message.role === 'tool') return `${calls.get(message.callId)}\n${marked('  ', message.content)}`;
    for (const { id, name, args } of message.calls)
      calls.set(id, name === 'run_command' ? `$ ${args.command}` : `${name} ${JSON.stringify(args)}`);
    return message.content.trim();
  });
  return printable(blocks.filter(Boolean).join('\n\n'));
}

/** Enough to go on with: the first request, and the latest ones with their steps and replies. */
export function recap(entries: readonly HistoryEntry[]): string {
  const starts = [...entries.keys()].filter((index) => entries[index]?.request);
  const shown = starts.slice(-RECAP.requests);
  const skipped = starts.length - shown.length - 1;
  const blocks = [
    skipped >= 0 && requestLine(entries[starts[0] ?? 0]),
    skipped > 0 && `… ${counted(skipped, 'more request')}`,
    ...shown.map((start, at) => recapTurn(entries.slice(start, shown[at + 1]), at === shown.length - 1)),
  ];
  return blocks.filter(Boolean).join('\n\n');
}

function recapTurn(turn: readonly HistoryEntry[], isLast: boolean): string {
  const calls = turn.flatMap(({ message }) => (message.role === 'assistant' ? message.calls : []));
  const steps = turn.flatMap(({ message, gist }) => {
    if (message.role !== 'tool') return [];
    const command = calls.find(({ id }) => id === message.callId)?.args.command;
    return `• ${oneLine(gist[0] ?? `\`${command ?? message.name}\`: ${message.content}`)}`;
  });
  const reply = turn.findLast(({ message }) => message.role === 'assistant')?.message;
  const answer = reply?.role === 'assistant' && reply.calls.length === 0 ? reply.content.trim() : '';
  const lines = [
    requestLine(turn[0]),
    steps.length > RECAP.steps && `… ${counted(steps.length - RECAP.steps, 'earlier step')}`,
    ...steps.slice(-RECAP.steps),
    clipOutput(answer, isLast ? RECAP.lastReplyBytes : RECAP.replyBytes) || '[It ended with no answer.]',
  ];
  return lines.filter(Boolean).join('\n');
}

function requestLine(entry: HistoryEntry | undefined): string {
  return marked('› ', clipOutput(entry?.request ?? '', RECAP.requestBytes));
}

function marked(mark: string, text: string): string {
  return mark + text.trimEnd().replaceAll('\n', '\n  ');
}
