import type { Card } from '../core/approval.js';
import { Failure } from '../core/failure.js';
import { learnToldSecrets } from '../privacy/secrets/told.js';
import { learnFromExcerpted } from './context/excerpted.js';
import { requestReply } from './reply.js';
import type { RunningCommand, TurnScope } from './scope.js';
import type { Thread } from './thread.js';
import { fence, oneLine } from './wording/request.js';

/** The exchange joins the thread, which so only grows. No call is run: false when the model wanted one, and said nothing. */
export async function answerAside(
  question: string,
  running: RunningCommand | undefined,
  scope: TurnScope,
): Promise<boolean> {
  const { thread, vault, emit } = scope;
  if (Buffer.byteLength(question) > thread.budget.askedBytes)
    throw new Failure('usage', 'That is too long for a side question. Shorten it, or send it when this step is over.');
  learnToldSecrets(question, vault);
  const standing = running ? await describeRunning(running, scope) : describeCard(scope.approvals.openCards[0]);
  const content = `${standing}[panemate: This is a side question. Answer it in words, and call no tool.]\n\n${question}`;
  thread.postponeResults();
  thread.add({ message: { role: 'user', content }, gist: [`User, aside: ${oneLine(question, 160)}`] });
  const { text, thinking } = await requestReply(scope, false, { wish: 'explanation', succeeded: [] });
  if (!text.trim()) {
    emit({ type: 'notice', message: 'The model needs a tool for that, so it is asked again when this request ends.' });
    return false;
  }
  const gist = [`You: ${oneLine(text, 120)}`];
  thread.add({ message: { role: 'assistant', content: text, thinking: thinking || undefined, calls: [] }, gist });
  return true;
}

export function returnToTask(thread: Thread): void {
  const request = thread.history.findLast((entry) => entry.request)?.request;
  const content = `[panemate: Now back to the request${request ? `: ${oneLine(request, 200)}` : '.'}]`;
  thread.add({ message: { role: 'user', content }, gist: [] });
}

async function describeRunning({ command, cwd, outputSoFar }: RunningCommand, scope: TurnScope): Promise<string> {
  const { outputCache, budget } = scope.thread;
  const output = (await outputSoFar?.())?.trimEnd() ?? '';
  await learnFromExcerpted({ command, output, cwd }, scope);
  const shown = output && outputCache.clip(output, budget.terminalBytes);
  return `${fence('terminal', [`$ ${command}`, shown, '[still running]'].filter(Boolean).join('\n'))}\n`;
}

function describeCard(card: Card | undefined): string {
  if (!card) return '';
  const step = card.proposal.kind === 'command' ? `\`${card.proposal.command}\`` : 'that step';
  return `[panemate: The user has not approved ${step} yet.]\n`;
}
