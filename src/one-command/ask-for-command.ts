import { oneLine } from '../agent/wording/request.js';
import { Failure } from '../core/failure.js';
import type { Message } from '../core/messages.js';
import type { ChatModel, ChatRequest, ModelEvent, ReplyEnd } from '../core/model.js';
import type { ShellFacts } from '../core/shell.js';
import { commandRequest } from './prompts.js';

/** What a request outside any conversation works with. */
export interface RequestContext {
  model: ChatModel;
  facts: ShellFacts;
  signal: AbortSignal;
  onEvent(event: Exclude<ModelEvent, ReplyEnd>): void;
}

export interface Suggestion {
  command: string;
  /** What pre-flight still finds wrong or doubtful. */
  warnings: string[];
}

/** The caller's own objection to a command. With a `refusal`, a phrase that goes on from "it", the command is never given. */
export type Vet = (command: string) => { objection: string; refusal?: string } | undefined;

const MAX_TRIES = 2;

/**
 * One pre-flighted command. A reply with none, with a faulty one or with the `unwanted` one is sent back once.
 * Throws a `Failure` when no command comes.
 */
export async function askForCommand(
  wish: string,
  asking: RequestContext,
  unwanted?: string,
  vet?: Vet,
): Promise<Suggestion> {
  const { model, facts } = asking;
  const request = commandRequest(wish, facts);
  const messages: Message[] = [...request.messages];
  let best: Suggestion | undefined;
  let words = '';
  let refused = '';
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    let reply: Awaited<ReturnType<typeof wholeReply>>;
    try {
      reply = await wholeReply({ ...request, messages: [...messages] }, asking);
    } catch (error) {
      if (!(error instanceof Failure) || (tries === 0 && error.kind !== 'call_unreadable')) throw error;
      if (tries === 0) continue;
      break;
    }
    const { judge } = await import('./judge.js');
    const { command, suggestion, objection: fault } = await judge(reply, facts, unwanted);
    const vetted = suggestion && vet?.(suggestion.command);
    if (vetted?.refusal) refused = ` Its command is not offered, since it ${vetted.refusal}.`;
    else best = suggestion ?? best;
    const objection = [vetted?.objection, fault].filter(Boolean).join('\n');
    if (!objection) break;
    if (!command) words ||= reply.text.trim();
    // An empty reply is just asked for again: a small model would copy any words that stood in for it.
    const content = command ?? reply.text.trim();
    if (content) messages.push({ role: 'assistant', content, calls: [] }, { role: 'user', content: objection });
  }
  if (best) return best;
  const said = words && ` It said: "${oneLine(words, 200)}"`;
  const cure = 'Put it in other words, or use `panemate ask`.';
  if (unwanted === undefined) throw new Failure('failed', `${model.name} gave no command.${said} ${cure}`);
  throw new Failure(
    'failed',
    `${model.name} found no repair.${refused || said} Ask the copilot, or try another with --model.`,
  );
}

export async function wholeReply(
  request: ChatRequest,
  { model, signal, onEvent }: RequestContext,
): Promise<ReplyEnd & { text: string }> {
  let text = '';
  for await (const event of model.chat(request, signal)) {
    if (event.type === 'end') return { ...event, text };
    if (event.type === 'text') text += event.text;
    onEvent(event);
  }
  throw new Failure('reply_cut', `${model.name} stopped before the end of its reply. Ask again.`);
}
