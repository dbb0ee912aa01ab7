import { Failure } from '../core/failure.js';
import type { ChatModel, Usage } from '../core/model.js';
import { runTask } from '../eval/run.js';
import { Sandbox } from '../eval/sandbox/sandbox.js';
import { agentSolver } from '../eval/solvers.js';
import { builtInTasks } from '../eval/tasks/built-in.js';
import type { SetupContext } from './context.js';

const TASK = 'command/count-lines';
const SPEED_REQUEST = 'Name the days of the week and the months of the year.';

/** Says how fast the model writes, and whether it does one of `eval`'s tasks. A failed task is no fault of set-up. */
export async function selfTest(model: ChatModel, context: SetupContext): Promise<void> {
  const { guide, signal } = context;
  guide.progress(`Loading and timing ${model.name}`);
  const { replyTokens, writingMs } = await measure(model, signal);
  guide.say(`${model.name} writes ${((replyTokens * 1000) / writingMs).toFixed(1)} tokens a second.`);
  guide.say(await tryTask(model, context));
}

async function measure(model: ChatModel, signal: AbortSignal): Promise<{ replyTokens: number; writingMs: number }> {
  const request = {
    system: 'Answer briefly.',
    messages: [{ role: 'user', content: SPEED_REQUEST } as const],
    tools: [],
  };
  const started = performance.now();
  let usage: Usage | undefined;
  for await (const event of model.chat(request, signal)) {
    if (event.type === 'end') usage = event.usage;
  }
  return { replyTokens: usage?.replyTokens ?? 0, writingMs: usage?.writingMs || performance.now() - started };
}

async function tryTask(model: ChatModel, { environment, guide, signal }: SetupContext): Promise<string> {
  const task = builtInTasks().find(({ id }) => id === TASK);
  if (!task) throw new Error(`There is no task ${TASK}.`);
  const sandbox = await Sandbox.open(environment).catch((error) => {
    if (error instanceof Failure) return error;
    throw error;
  });
  if (sandbox instanceof Failure) return `The trial task was skipped. ${sandbox.message}`;
  try {
    const asked = `"${task.requests.join(' ')}"`;
    guide.progress(`Trying ${asked} in a sandbox`);
    const result = await runTask(task, { model, solver: agentSolver({ raw: false }), sandbox, signal });
    return result?.passed
      ? `It passed the trial task, ${asked}, in ${result.seconds} s.`
      : `It failed the trial task, ${asked}. \`panemate eval\` scores it in full, and a larger model may do better.`;
  } finally {
    await sandbox.close();
  }
}
