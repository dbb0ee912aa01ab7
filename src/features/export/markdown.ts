import type { HistoryEntry, ToolCall } from '../../core/messages.js';

/** Every request, reply, call and result. */
export function asMarkdown(entries: readonly HistoryEntry[], title: string): string {
  const calls = new Map<string, ToolCall>();
  let speaker = '';
  const said = (who: string, ...blocks: string[]): string[] => {
    const heading = who === speaker && who !== 'You' ? [] : [`## ${who}`];
    speaker = who;
    return [...heading, ...blocks];
  };
  const blocks = entries.flatMap(({ message, request, gist }) => {
    if (message.role === 'user') {
      const notes = (request ? gist.slice(0, -1) : gist).map((line) => `- ${line}`).join('\n');
      return request ? said('You', notes, request.includes('\n') ? fenced('text', request) : request) : notes;
    }
    if (message.role === 'tool')
      return said('panemate', callBlock(calls.get(message.callId)), fenced('text', message.content));
    for (const call of message.calls) calls.set(call.id, call);
    return message.content.trim() ? said('panemate', withFencesClosed(message.content.trim())) : [];
  });
  return `${[`# ${title}`, ...blocks].filter(Boolean).join('\n\n')}\n`;
}

function callBlock(call: ToolCall | undefined): string {
  if (!call) return '';
  if (call.name === 'run_command') return fenced('sh', String(call.args.command));
  return `\`${call.name}\`\n\n${fenced('json', JSON.stringify(call.args, null, 2))}`;
}

/** With a fence that the text cannot close. */
function fenced(language: string, text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

/** A reply that was cut off inside a code block would swallow the rest of the page. */
function withFencesClosed(text: string): string {
  let open = '';
  for (const [, fence = '', rest = ''] of text.matchAll(/^ {0,3}(`{3,}|~{3,})(.*)$/gm)) {
    if (!open) open = rest.includes('`') ? '' : fence;
    else if (fence.startsWith(open) && !rest.trim()) open = '';
  }
  return open ? `${text}\n${open}` : text;
}
