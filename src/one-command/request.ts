import type { Settings } from '../config/settings-schema.js';
import { Failure } from '../core/failure.js';
import type { ChatModel, ChatRequest, ModelEvent, ReplyEnd } from '../core/model.js';
import type { Rehearse } from '../core/rehearsal.js';
import type { ShellFacts } from '../core/shell.js';

/** What a request outside any conversation works with. */
export interface RequestContext {
  model: ChatModel;
  facts: ShellFacts;
  signal: AbortSignal;
  /** Absent when the settings turn it off. */
  rehearse?: Rehearse;
  onEvent(event: Exclude<ModelEvent, ReplyEnd>): void;
}

export type Reply = Pick<ReplyEnd, 'reason' | 'calls'> & { text: string };

/** As long as a card is held. A server or a long build is then given untried. */
const HOLD = { milliseconds: 2000 };

/** The sandbox loads only once there is a command to try. `isAwaited` when a person looks on. */
export function rehearsalBy({ rehearse }: Settings, isAwaited: boolean): Rehearse | undefined {
  if (rehearse === 'off') return undefined;
  return async (command, facts, signal) => {
    const { rehearseWith } = await import('../sandbox/rehearse.js');
    return (await rehearseWith(command, facts, signal, { limits: isAwaited ? HOLD : {} })).rehearsal;
  };
}

/** Reads to the reply's end, or until its text `isEnough`. */
export async function readReply(
  request: ChatRequest,
  { model, signal, onEvent }: RequestContext,
  isEnough?: (text: string) => boolean,
): Promise<Reply> {
  let text = '';
  for await (const event of model.chat(request, signal)) {
    if (event.type === 'end') return { ...event, text };
    // Only once more comes: a reply that ends here may still bring a call.
    if (event.type === 'text' && event.text.trim() && isEnough?.(text)) return { reason: 'stop', calls: [], text };
    if (event.type === 'text') text += event.text;
    onEvent(event);
  }
  throw new Failure('reply_cut', `${model.name} stopped before the end of its reply. Ask again.`);
}
