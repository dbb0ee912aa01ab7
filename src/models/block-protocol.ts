import type { Message, ToolCall } from '../core/messages.js';
import type { ChatRequest, ModelEvent } from '../core/model.js';
import { soleShellBlock } from '../stream/shell-block.js';

const SYSTEM = `You are a shell assistant. To do something, reply with one command in a code block. Answer general questions in plain words.`;

/** Told the folder, such a model puts it in place of the file that was named. */
const SETTING_LINE = /^I am in .*\. Today is \d{4}-\d\d-\d\d\.$/m;

const block = (command: string): string => `\`\`\`bash\n${command}\n\`\`\``;
const user = (content: string): Message => ({ role: 'user', content });
const assistant = (content: string): Message => ({ role: 'assistant', content, calls: [] });

/**
 * A model this small follows what it is shown, not what it is told. It also reuses it, so no example names a file.
 * They are few, since on a CPU each token here slows the reading of every later one.
 */
const EXAMPLES: readonly Message[] = [
  user('what is a symlink?'),
  assistant('A file that points to another.'),
  user('count the cron processes'),
  assistant(block('pgrep -c cron')),
  user('Result:\n2\n[exit code 0]'),
  assistant('There are 2.'),
];

/**
 * The same request for a model that cannot write a call at all. It answers with a shell code block, which the loop
 * offers as a card. Each message is rendered alone, so a request still extends the one before it.
 */
export function asCodeBlocks({ messages }: ChatRequest): ChatRequest {
  return { system: SYSTEM, messages: [...EXAMPLES, ...messages.map(asPlainMessage)], tools: [] };
}

/** After its command such a model makes up the output, so a reply that opens with a block ends with that block. */
export async function* untilBlockEnds(events: AsyncIterable<ModelEvent>): AsyncGenerator<ModelEvent> {
  let text = '';
  for await (const event of events) {
    if (event.type === 'text') {
      const isComplete = text.trimStart().startsWith('```') && text.trimEnd().endsWith('```') && soleShellBlock(text);
      if (isComplete && event.text.trim()) return yield { type: 'end', reason: 'stop', calls: [], problems: [] };
      text += event.text;
    }
    yield event;
  }
}

function asPlainMessage(message: Message): Message {
  if (message.role === 'user') return user(message.content.replace(SETTING_LINE, '').trimStart());
  if (message.role === 'tool') return user(`Result:\n${message.content}`);
  const unwritten = message.calls.filter(({ args }) => args.command !== soleShellBlock(message.content));
  return assistant([message.content, ...unwritten.map(writeCall)].filter(Boolean).join('\n'));
}

function writeCall({ name, args }: ToolCall): string {
  return name === 'run_command' ? block(String(args.command)) : JSON.stringify({ name, arguments: args });
}
