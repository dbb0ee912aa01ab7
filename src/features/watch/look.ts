import type { PendingContext } from '../../agent/pending-context.js';
import { streamReply } from '../../agent/reply.js';
import type { TurnScope } from '../../agent/scope.js';
import { fence, oneLine } from '../../agent/wording/request.js';
import type { HistoryEntry } from '../../core/messages.js';
import type { ChatModel } from '../../core/model.js';
import { fitOutput } from '../../terminal/output/fit.js';
import type { PaneShell } from '../../terminal/pane/pane-shell.js';
import type { Finding } from './sifter.js';

/** What the model is to look at. `gist` is set when no later request would tell it again. */
export interface Sight {
  text: string;
  gist?: string[];
}

const SILENCE = 'NOTHING';
const SAYS_NOTHING = new RegExp(`^\\W*${SILENCE}(\\W*$|\\W*\\n| to (report|say|add))|^\\W*$`, 'i');
const MAX_LOG_BYTES = 1500;

/** All that the panes have done, for when a command has ended. */
export async function sightOfPanes(pendingContext: PendingContext, scope: TurnScope): Promise<Sight | undefined> {
  const draft = await pendingContext.draft(scope);
  return pendingContext.hasNews ? { text: draft.text, gist: pendingContext.commit(draft, scope.thread) } : undefined;
}

/** Only the new kinds of line, of a command that goes on. */
export async function sightOfLog(
  findings: readonly Finding[],
  shell: PaneShell,
  { vault, thread }: TurnScope,
): Promise<Sight | undefined> {
  const around = findings.flatMap(({ kind, before, after }) => [...before, kind.example, ...after]);
  const counts = new Map(findings.map(({ kind }) => [kind.example, kind.count]));
  const { command, lines } = await shell.publicPart([...new Set(around)]);
  if (!lines.some((line) => counts.has(line))) return undefined;
  vault.learn(around.join('\n'));
  const room = Math.min(MAX_LOG_BYTES, thread.budget.terminalBytes);
  const withCount = (line: string): string =>
    (counts.get(line) ?? 0) > 1 ? `${line} [seen ${counts.get(line)} times]` : line;
  const whole = lines.map(withCount).join('\n');
  // What is new must not make way for its neighbours.
  const isUrgent = new Set(findings.filter(({ kind }) => kind.isUrgent).map(({ kind }) => kind.example));
  const core = lines.filter((line) => isUrgent.has(line));
  const fitted = fitOutput(whole, room, { hasFailed: true });
  const lacking = core.filter((line) => !fitted.includes(line.trim().slice(0, 100)));
  const output = [fitted, ...lacking.map((line) => withCount(line).slice(0, 240))].join('\n');
  return { text: fence('terminal', command ? `$ ${oneLine(command, 200)}\n${output}\n[still running]` : output) };
}

/** The model can only speak: a call that it makes is dropped. */
export async function look(
  { text: seen, gist }: Sight,
  goal: string,
  model: ChatModel,
  scope: TurnScope,
): Promise<void> {
  const { thread, emit } = scope;
  const task = `[panemate: You are watching the terminal for this: ${goal}\nIf the new output matters to that, say why in a sentence or two. If not, reply ${SILENCE}. Call no tool.]`;
  const entry: HistoryEntry = { message: { role: 'user', content: `${seen}\n\n${task}` }, gist: gist ?? [] };
  // Hours of a log in which nothing mattered would crowd the conversation out.
  if (gist) thread.add(entry);
  const requestNow = (): typeof thread.request => {
    const { request } = thread;
    return gist ? request : { ...request, messages: [...request.messages, entry.message] };
  };
  if (!thread.budget.fits(requestNow())) thread.compact();

  const request = requestNow();
  const blockTerms = { wish: 'explanation', succeeded: [] } as const;
  const { text, usage, reason } = await streamReply(model, { ...request, blockTerms }, { ...scope, emit: () => {} });
  const isSilent = SAYS_NOTHING.test(text.trim());
  if (!gist && isSilent) return;
  if (!gist) thread.add(entry);
  if (usage) thread.budget.learn(request, usage);
  thread.add({ message: { role: 'assistant', content: text.trim() || SILENCE, calls: [] }, gist: [] });
  if (isSilent) return;
  emit({ type: 'notice', message: `Watching: ${oneLine(goal)}` });
  emit({ type: 'text', text });
  emit({ type: 'reply_end', cut: reason === 'length' });
}
