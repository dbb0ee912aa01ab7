import type { Conversation } from '../../agent/conversation.js';
import type { FeatureContext } from '../../agent/feature.js';
import { MODES, type Mode } from '../../core/approval.js';
import { Failure, messageOf } from '../../core/failure.js';
import type { SlashCommand, SlashReply } from '../../core/session.js';

const MODE_MEANINGS: Record<Mode, string> = {
  confirm: 'every command asks',
  auto: 'commands that only read run at once, and the rest ask',
  plan: 'commands that only read ask, and the rest are refused',
};

export function conversationCommands({ conversation, panes }: FeatureContext): SlashCommand[] {
  return [
    {
      name: 'mode',
      argumentHint: `[${MODES.join('|')}]`,
      summary: 'Show or set how much is asked',
      run: async (argument) => setMode(conversation, argument),
    },
    { name: 'context', summary: "Show how full the model's window is", run: async () => describeContext(conversation) },
    {
      name: 'compact',
      summary: 'Shorten the conversation, keeping the goal',
      run: () => conversation.inTurn(async () => compact(conversation)),
    },
    {
      name: 'forget',
      summary: 'Drop all that panes, files and tools have shown the model',
      run: () => conversation.inTurn(() => forget(conversation, panes)),
    },
  ];
}

function setMode(conversation: Conversation, argument: string): SlashReply {
  const mode = argument ? MODES.find((known) => known === argument.toLowerCase()) : conversation.status.mode;
  if (!mode) throw new Failure('usage', `There is no mode ${argument}. Use one of: ${MODES.join(', ')}.`);
  conversation.setMode(mode);
  return { text: `Mode ${mode}: ${MODE_MEANINGS[mode]}.` };
}

function describeContext({ status: { context }, thread: { budget, request } }: Conversation): SlashReply {
  if (!context) return { text: 'No model has been reached yet, so its window is not known.' };
  const fixed = budget.tokensIn({ ...request, messages: [] });
  const speed = budget.readingSpeed
    ? `, since the model reads about ${Math.round(budget.readingSpeed)} tokens a second`
    : '';
  const lines = [
    `About ${context.used} of ${context.window} tokens are in use.`,
    `Prompt and tools: ${fixed} (${request.tools.map(({ name }) => name).join(', ')})`,
    `Conversation: ${Math.max(0, context.used - fixed)} (${request.messages.length} messages)`,
    `New terminal text is cut to ${budget.terminalBytes} bytes${speed}.`,
  ];
  return { text: lines.join('\n') };
}

function compact(conversation: Conversation): SlashReply {
  const { thread } = conversation;
  const before = thread.budget.tokensIn(thread.request);
  if (!thread.compact({ lastStepOnly: true })) return { text: 'The conversation is as short as it can be.' };
  conversation.announceStatus();
  return {
    text: `Compacted from about ${before} to ${thread.budget.tokensIn(thread.request)} tokens. Your goal is kept.`,
  };
}

async function forget(conversation: Conversation, panes: FeatureContext['panes']): Promise<SlashReply> {
  const steps = await Promise.allSettled([
    panes?.forget(),
    conversation.pendingContext.forget(),
    conversation.thread.forget(),
  ]);
  conversation.emit({ type: 'forgotten' });
  conversation.emit({ type: 'hint' });
  conversation.announceStatus();
  const failed = steps.find((step) => step.status === 'rejected');
  if (failed) {
    const cure = 'Check the disk for room, and /forget again';
    throw new Failure('failed', `Not all of it was forgotten (${messageOf(failed.reason)}). ${cure}.`);
  }
  return {
    text: 'What panes, files and tools showed is forgotten: no later request holds it. The audit log keeps its record.',
  };
}
