/** The `messages` and `tools` of an /api/chat body. */
export interface Prompt {
  messages: WireMessage[];
  tools?: object[];
}

export interface WireMessage {
  role: string;
  content: string;
  /** In base64. */
  images?: string[];
}

const LONGEST_WORD = 40;

/** A prompt as one text. Ollama reads only what follows the start that it shares with the last one. */
export function flatten({ messages, tools }: Prompt): string {
  return (tools ? JSON.stringify(tools) : '') + messages.map(({ role, content }) => `\0${role}\0${content}`).join('');
}

export function sharedLength(one: string, other: string): number {
  if (one.startsWith(other)) return other.length;
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return length;
}

/**
 * The start of a prompt, about `length` characters of its flat text. It ends at a word's end in a message of the user's
 * side, since a template may refuse any other. Undefined when no such place comes before the end.
 */
export function startOf(prompt: Prompt, length: number): Prompt | undefined {
  let left = length - flatten({ ...prompt, messages: [] }).length;
  for (const [index, message] of prompt.messages.entries()) {
    const { role, content } = message;
    left -= role.length + 2;
    if (left < content.length && (role === 'user' || role === 'tool')) {
      const from = Math.max(left, 1);
      const toWordEnd = content.slice(from, from + LONGEST_WORD).search(/(?<=\S)\s|(?<![\ud800-\udbff])$/);
      const end = from + (toWordEnd < 0 ? LONGEST_WORD + 1 : toWordEnd);
      if (end >= content.length && index === prompt.messages.length - 1) return undefined;
      return {
        ...prompt,
        messages: [...prompt.messages.slice(0, index), { ...message, content: content.slice(0, end) }],
      };
    }
    left -= content.length;
  }
  return undefined;
}

export function withReply(prompt: Prompt, content: string): Prompt {
  return { ...prompt, messages: [...prompt.messages, { role: 'assistant', content }] };
}

/** A request of its own, asked at the end of another prompt so that the server keeps that one. */
export function appendedTo(kept: Prompt, { messages }: Prompt): Prompt {
  const opening = messages.slice(0, messages.findIndex(({ role }) => role === 'user') + 1);
  const isOpen = kept.messages.at(-1)?.role === 'user';
  const joined = [...(isOpen ? kept.messages.slice(-1) : []), ...opening].map(({ content }) => content).join('\n\n');
  return {
    ...kept,
    messages: [
      ...kept.messages.slice(0, isOpen ? -1 : undefined),
      { role: 'user', content: joined },
      ...messages.slice(opening.length),
    ],
  };
}
