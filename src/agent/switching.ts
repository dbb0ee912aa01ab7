import type { Answer, Choice } from '../core/approval.js';
import { Failure, messageOf } from '../core/failure.js';
import { fitToLeave } from '../core/messages.js';
import type { ChatModel, ChatRequest, ModelChoice } from '../core/model.js';
import { Gate } from './gate/gate.js';
import { isYes } from './gate/question.js';
import type { TurnScope } from './scope.js';

/** Makes that model the main one, with the whole history. Undefined when the user would not have it sent there. */
export async function switchModel(choice: ModelChoice, scope: TurnScope): Promise<ChatModel | undefined> {
  const { models, outbound, signal } = scope;
  const model = await models.reach(choice, signal);
  const { destination } = model;
  if (destination && !outbound.hasConsent(destination)) {
    const answer = await askToSend(
      destination,
      `From now on ${model.name} gets this conversation and your pane's output.`,
      scope,
      ['allow_always'],
    );
    if (!isYes(answer)) return undefined;
    outbound.noteAnswer(destination, answer.choice === 'allow_always' ? answer.choice : 'allow_conversation');
  }
  models.choose(model);
  return model;
}

/** Switches to the fallback model for the rest of the turn. Throws the first error again when nobody can take over. */
export async function failOver(error: unknown, scope: TurnScope): Promise<ChatModel> {
  const { models, thread, signal, emit } = scope;
  const choice = signal.aborted ? undefined : models.fallbackFor(error);
  if (!choice) throw error;
  const model = await models.reach(choice, signal).catch((second: unknown) => {
    signal.throwIfAborted();
    emit({ type: 'notice', message: `The fallback cannot take over. ${messageOf(second)}` });
    throw error;
  });
  const needsCard = model.destination && !thread.mayFailOver;
  const next = needsCard ? `${model.name} can take over.` : `Falling back on ${model.name}.`;
  emit({ type: 'notice', message: `${messageOf(error)} ${next}` });
  if (model.destination && needsCard) {
    const warning = `Whenever the main model fails, ${model.name} gets this conversation.`;
    const answer = await askToSend(model.destination, warning, scope);
    if (answer.choice === 'unanswered') {
      throw new Failure('needs_approval', `Nothing was sent to ${model.name}. With --online it takes over unasked.`);
    }
    if (!isYes(answer)) throw error;
    thread.mayFailOver = true;
  }
  models.setStandIn(model);
  return model;
}

/** The card for a model on another machine, with the history as it would leave. */
export async function askToSend(
  destination: string,
  warning: string,
  scope: TurnScope,
  choices: Choice[] = [],
): Promise<Answer> {
  const { text, notes } = scope.outbound.prepare(asText(scope.thread.request));
  const proposal = { kind: 'send', destination, text } as const;
  return new Gate(scope).ask({ proposal, notes, warnings: [warning], coveredBy: 'online', choices });
}

function asText({ system, messages }: ChatRequest): string {
  const parts = messages.map(fitToLeave).map((message) => {
    const calls = message.role === 'assistant' ? message.calls : [];
    const lines = [message.content, ...calls.map(({ name, args }) => `${name} ${JSON.stringify(args)}`)];
    return `[${message.role}]\n${lines.filter(Boolean).join('\n')}`;
  });
  return [`[system]\n${system}`, ...parts].join('\n\n');
}
