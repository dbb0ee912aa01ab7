import type { Advice } from '../../agent/adviser.js';
import type { TurnScope } from '../../agent/scope.js';
import { askToSend } from '../../agent/switching.js';
import { approves } from '../../core/approval.js';
import { messageOf } from '../../core/failure.js';
import type { ChatModel } from '../../core/model.js';
import { whyHard } from './hard.js';

/** Offers the turn of a hard request to the `[escalation]` model. Whatever stands in the way, the main model has it. */
export async function route(request: string, scope: TurnScope): Promise<Advice | undefined> {
  const { models, thread, signal, emit } = scope;
  const reason = whyHard(request, thread.history.length === 0);
  const { current, sources } = models;
  if (!reason || !current || !sources.escalation) return undefined;
  let stronger: ChatModel;
  try {
    stronger = await models.reach(sources.escalation(), signal);
  } catch (error) {
    signal.throwIfAborted();
    if (!scope.outbound.isOffline)
      emit({ type: 'notice', message: `This request stays with ${current.name}. ${messageOf(error)}` });
    return undefined;
  }
  if (stronger.provider === current.provider && stronger.name === current.name) return undefined;

  // As a job, so that the card has the request and all that goes with it, and no job for a small model is begun.
  async function lead(): Promise<undefined> {
    const isAllowed = await mayHave(stronger, `This request looks hard: ${reason}.`, scope);
    if (isAllowed) models.setStandIn(stronger);
    const message = isAllowed
      ? `${stronger.name} takes this request: ${reason}.`
      : `${current?.name} keeps this request.`;
    emit({ type: 'notice', message });
    return undefined;
  }
  return { job: { lead } };
}

async function mayHave({ name, destination }: ChatModel, why: string, scope: TurnScope): Promise<boolean> {
  if (!destination || scope.outbound.hasConsent(destination)) return true;
  const warning = `${why} Until it is answered, ${name} gets this conversation and what commands print. With no, it stays here.`;
  const { choice } = await askToSend(destination, warning, scope, ['allow_conversation']);
  if (choice === 'allow_conversation') scope.outbound.noteAnswer(destination, choice);
  return approves(choice);
}
