import { READING_TOOLS } from '../../agent/gate/policy.js';
import { OfferedTools } from '../../agent/offered-tools.js';
import { shellLike } from '../../agent/own-shell.js';
import { PendingContext } from '../../agent/pending-context.js';
import type { CallScope, TurnScope } from '../../agent/scope.js';
import { Thread } from '../../agent/thread.js';
import { Turn } from '../../agent/turn.js';
import { oneLine } from '../../agent/wording/request.js';
import type { CopilotEvent } from '../../core/events.js';
import type { Shell } from '../../core/shell.js';
import type { ToolCatalog } from '../../registry/catalog.js';
import type { ToolResult } from '../../registry/contract.js';

const BRIEF = 'Find this out by reading. You can change nothing. Then report what you found, briefly, with file names.';
/** Its steps and cards are shown. Its words are for the model that asked. */
const UNSHOWN: readonly CopilotEvent['type'][] = ['text', 'thinking', 'plan'];

/** A turn of its own, in a thread of its own, so that only its findings take room in the conversation. */
export async function investigate(question: string, call: CallScope, catalog: ToolCatalog): Promise<ToolResult> {
  const outer = call.scope;
  const { signal, vault, models, settings } = outer;
  // Where --tools or a profile picks among them, the helper gets no others.
  const picked = READING_TOOLS.filter((name) => outer.thread.offeredTools.canHave(name));
  const exactly = picked.length > 0 ? picked : READING_TOOLS;
  const offer = { catalog, starting: [], exactly, withheld: () => [], mcpLimit: () => 0 };
  const thread = new Thread(new OfferedTools(offer), undefined, vault);
  thread.budget.fitTo(await models.ready(signal), outer.thread.budget.readingSpeed);
  for (const path of outer.thread.shown) thread.shown.add(path);
  const scope: TurnScope = {
    ...outer,
    thread,
    // Even a `cd` would change something in the user's own.
    shell: (await shellLike(outer, settings.command_timeout * 1000)) ?? withoutActivity(outer.shell),
    readsOnly: true,
    hintWhenStuck: () => undefined,
    emit: (event) => void (UNSHOWN.includes(event.type) || signal.aborted || outer.emit(event)),
  };
  outer.emit({ type: 'notice', message: `Investigating, read-only: ${oneLine(question, 160)}` });
  await new PendingContext([]).addRequest(`${question}\n${BRIEF}`, undefined, scope);
  const reason = await new Turn(scope, []).run();
  if (reason !== 'complete') {
    call.endTurn(reason);
    return { action: 'error', message: 'It ended at a step that was not approved.' };
  }
  const findings = thread.history.findLast(({ message }) => message.role === 'assistant')?.message.content.trim();
  return { action: 'result', output: findings || 'The helper reported nothing.' };
}

/** What the pane has done is handed over once, and is the conversation's. */
function withoutActivity(shell: Shell): Shell {
  return {
    place: () => shell.place(),
    facts: () => shell.facts(),
    run: (command, options) => shell.run(command, options),
    takeActivity: async () => [],
  };
}
