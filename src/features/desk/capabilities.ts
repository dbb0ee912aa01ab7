import { learnFromExcerpted } from '../../agent/context/excerpted.js';
import type { CallScope } from '../../agent/scope.js';
import { describeActivity } from '../../agent/wording/request.js';
import { Failure } from '../../core/failure.js';
import type { ToolResult } from '../../registry/contract.js';
import type { Capabilities } from '../../registry/host.js';
import { fitOutput } from '../../terminal/output/fit.js';
import type { PaneSet } from '../../terminal/pane/pane-set.js';
import { describePane } from './advice.js';

export function capabilities(panes: PaneSet, call: CallScope): Capabilities['panes'] {
  return { read: (name) => read(name.trim().replace(/^(?:pane )?%?(?=\d+$)/i, '%'), panes, call) };
}

async function read(id: string, panes: PaneSet, { scope, approved }: CallScope): Promise<ToolResult> {
  const others = await panes.list();
  const pane = others.find((listed) => listed.id === id);
  if (!pane) {
    const choice =
      others.length > 0 ? `The others are ${others.map((other) => other.id).join(', ')}.` : 'There is no other.';
    const fault =
      id === panes.target.id ? `${id} is the user's own pane, which you see already` : `There is no pane ${id}`;
    throw new Failure('failed', `${fault}. ${choice}`);
  }
  // What runs there may have changed since the card, so the approval names it.
  const summary = `Show the model the pane ${id}: ${await describePane(pane, panes, scope)}`;
  if (!pane.isAdded && (approved?.kind !== 'other' || approved.summary !== summary)) {
    return { action: 'propose', proposal: { kind: 'other', summary, risk: 'read' } };
  }
  const activities = await panes.peek(id);
  for (const record of activities.flatMap(({ commands }) => commands)) {
    scope.vault.learn(record.command);
    await learnFromExcerpted(record, scope);
  }
  const room = scope.thread.budget.askedBytes / 2;
  const output = describeActivity(
    activities,
    pane.cwd,
    { terminalBytes: room, failureBytes: room },
    (text, maxBytes, fitting) => fitOutput(text, maxBytes, { ...fitting, learn: scope.vault.learn }),
  );
  return { action: 'result', output: output || `${id} has nothing to show.` };
}
