import { AboveMyPaygrade } from '../../../tools/above-my-paygrade.js';
import type { Conversation } from '../../agent/conversation.js';
import type { Feature } from '../../agent/feature.js';
import type { CopilotEvent } from '../../core/events.js';
import { Failure } from '../../core/failure.js';
import { OFFLINE_REASON } from '../../outbound/outbound.js';

const TOOL = 'above_my_paygrade';
const DEFAULT_QUESTION = 'What is wrong, and what should be done next?';
const HINT = 'The model seems stuck. In the pane, /escalate asks a stronger one, and shows first what would be sent.';

export const escalation: Feature = {
  tools: [AboveMyPaygrade],
  start: ({ conversation, fork }) => ({
    commands: [
      {
        name: 'escalate',
        argumentHint: '[QUESTION]',
        summary: 'Ask a stronger model, or follow up on its answer',
        run: (question) => escalate(conversation, question),
      },
    ],
    advisers: [
      {
        forRequest: async (request, _place, scope) =>
          scope.settings.escalation.route ? (await import('./routing.js')).route(request, scope) : undefined,
      },
    ],
    capabilities: { escalation: async (call) => (await import('./capabilities.js')).capabilities(call) },
    onEvent: fork && tellingOfFollowUps(conversation),
    withheldTools: () => (conversation.models.canEscalate ? [] : [TOOL]),
    hintWhenStuck: () =>
      conversation.models.canEscalate && conversation.thread.offeredTools.find(TOOL) ? HINT : undefined,
  }),
};

/** Once, after the first answer: the next message would seem to go to whoever gave it. */
function tellingOfFollowUps(conversation: Conversation): (event: CopilotEvent) => void {
  let isTold = false;
  return (event) => {
    if (isTold || event.type !== 'tool_result' || event.name !== TOOL || event.status !== 'ok') return;
    isTold = true;
    const message = '/escalate QUESTION follows up on that answer. Other requests go to your usual model.';
    queueMicrotask(() => conversation.emit({ type: 'notice', message }));
  };
}

async function escalate(conversation: Conversation, question: string): Promise<undefined> {
  if (conversation.outbound.isOffline)
    throw new Failure('failed', `No stronger model can be asked: ${OFFLINE_REASON}.`);
  // It throws the cure when no key is set.
  conversation.models.sources.escalation?.();
  conversation.thread.addTools([TOOL]);
  if (!conversation.thread.offeredTools.find(TOOL)) {
    throw new Failure('usage', `--tools or the profile leaves out ${TOOL}. Add it there, or go on without them.`);
  }
  const asked = question || DEFAULT_QUESTION;
  // Not awaited: from here on it is a turn like any other, which the pane shows and Esc stops.
  void conversation.send(asked, undefined, { name: TOOL, args: { question: asked } });
  return undefined;
}
