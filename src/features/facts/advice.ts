import type { Advice } from '../../agent/adviser.js';
import type { TurnScope } from '../../agent/scope.js';
import { workspaceAt } from '../../agent/workspace.js';
import type { Environment, Place } from '../../core/shell.js';
import { factsFor } from '../../facts/facts.js';

export async function adviseWithFacts(
  request: string,
  place: Place,
  scope: TurnScope,
  environment?: Environment,
): Promise<Advice | undefined> {
  const workspace = await workspaceAt(place, scope, environment);
  if (!workspace) return undefined;
  const { thread } = scope;
  const found = await factsFor(request, workspace, thread.failures.open[0]);
  const isNew = (text: string): boolean => !thread.history.some(({ message }) => message.content.includes(text));
  return { facts: found.map(({ text }) => text).filter(isNew) };
}
