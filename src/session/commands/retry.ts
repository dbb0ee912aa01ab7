import type { Conversation } from '../../agent/conversation.js';
import type { FeatureParts } from '../../agent/feature-parts.js';
import type { Thread } from '../../agent/thread.js';
import { Failure } from '../../core/failure.js';
import type { RequestedCall } from '../../core/messages.js';

/** /retry. The first try stays in the thread, which only grows, and tells the model what did not do. */
export function retrying(conversation: Conversation): Required<Pick<FeatureParts, 'commands' | 'onEvent'>> {
  /** The thread lacks a request that failed or was stopped early. */
  const latest = new WeakMap<Thread, string>();

  async function retry(): Promise<undefined> {
    const { thread } = conversation;
    const request = latest.get(thread) ?? thread.transcript.findLast(({ request }) => request)?.request;
    if (!request) throw new Failure('failed', 'There is no request to send again yet.');
    conversation.stop();
    void conversation.send(request, undefined, escalationOf(request, thread));
    return undefined;
  }

  return {
    commands: [{ name: 'retry', summary: 'Send the last request again', run: retry }],
    onEvent: (event) => event.type === 'request' && latest.set(conversation.thread, event.text),
  };
}

/** The call that /escalate made in the model's place. */
function escalationOf(request: string, { history }: Thread): RequestedCall | undefined {
  const next = history[history.findLastIndex((entry) => entry.request) + 1]?.message;
  const calls = next?.role === 'assistant' ? next.calls : [];
  return calls.find(({ name, args }) => name === 'above_my_paygrade' && args.question === request);
}
