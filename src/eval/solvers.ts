import type { Feature } from '../agent/feature.js';
import { settingsSchema } from '../config/settings-schema.js';
import type { CopilotEvent } from '../core/events.js';
import { messageOf } from '../core/failure.js';
import type { ChatModel } from '../core/model.js';
import type { Environment, Shell } from '../core/shell.js';
import { claims } from '../features/claims/feature.js';
import { facts } from '../features/facts/feature.js';
import { files } from '../features/files/feature.js';
import { jobs } from '../features/jobs/feature.js';
import { openSession } from '../session/open.js';
import { soleShellBlock } from '../stream/shell-block.js';
import type { Sandbox } from './sandbox/sandbox.js';
import type { Task } from './task.js';

export interface Attempt {
  task: Task;
  model: ChatModel;
  shell: Shell;
  signal: AbortSignal;
  /** Adds a line to the task's transcript. */
  note(line: string): void;
}

/** A way to put a task to a model. */
export type Solver = (attempt: Attempt) => Promise<void>;

const STARTING_TOOLS = ['run_command', 'read_file', 'request_tools'];
/** Only tools that reach nothing but the shell and its files may be here. */
const CONFINED_TOOLS = [...STARTING_TOOLS, 'list_files', 'search_files', 'edit_file', 'edit_files', 'write_file'];

const confined: Feature = {
  start: ({ catalog }) => ({
    withheldTools: () => catalog.all().flatMap(({ name }) => (CONFINED_TOOLS.includes(name) ? [] : name)),
  }),
};

/** No task needs half as many. */
const MAX_STEPS = 8;

const PLAIN_PROMPT =
  "Translate the user's request into one bash command for Linux. Reply with only that command, in a code block.";

/** The real loop, with the default settings, no stored state and a user who approves every command. */
export function agentSolver({ raw }: { raw: boolean }): Solver {
  return async ({ task, model, shell, signal, note }) => {
    const settings = settingsSchema.parse({ max_steps: MAX_STEPS });
    const isolated = { model, features: raw ? [files] : [claims, facts, jobs, files, confined], raw };
    const tools = raw ? STARTING_TOOLS : undefined;
    const session = await openSession({ shell, settings, environment: {}, cwd: '/', tools, isolated });
    const write = transcribe(note);
    session.subscribe(({ event }) => {
      write(event);
      if (event.type !== 'proposal') return;
      const isWanted = event.card.proposal.kind !== 'send' && !task.isQuestion;
      session.answer(event.card.id, { choice: isWanted ? 'approve' : 'decline', typed: 'yes' });
    });
    signal.addEventListener('abort', () => session.stop());
    for (const text of task.requests) {
      if (!signal.aborted) await session.send({ text });
    }
  };
}

/** The real `panemate cmd`, and then the command that it prints. `variables` say which model it asks, and where. */
export function cmdSolver(sandbox: Sandbox, variables: Environment): Solver {
  return async (attempt) => {
    const { task, signal, note } = attempt;
    note(`user: ${task.requests.join('\n')}`);
    const { status, stdout, stderr } = await sandbox.runOwn(['cmd', '--', task.requests.join('\n')], variables, signal);
    if (stderr) note(`notice: ${stderr.trim()}`);
    if (status !== 0) return;
    note(`model: ${stdout.trim()}`);
    await runOnce(stdout.trim(), attempt);
  };
}

/** No loop and no tools: ask for a command, and run the code block, or else the whole reply. */
export const plainSolver: Solver = async (attempt) => {
  const { task, model, signal, note } = attempt;
  const content = task.requests.join('\n');
  note(`user: ${content}`);
  let reply = '';
  try {
    const request = {
      system: PLAIN_PROMPT,
      messages: [{ role: 'user' as const, content }],
      tools: [],
      sampling: { temperature: 0 },
    };
    for await (const event of model.chat(request, signal)) {
      if (event.type === 'text') reply += event.text;
    }
  } catch (error) {
    return note(`error: ${messageOf(error)}`);
  }
  note(`model: ${reply}`);
  const command = soleShellBlock(reply) ?? /```\w*\n(.*?)```/s.exec(reply)?.[1] ?? /`(.+?)`/.exec(reply)?.[1] ?? reply;
  await runOnce(command, attempt);
};

async function runOnce(command: string, { shell, signal, note }: Attempt): Promise<void> {
  const outcome = await shell.run(command, { place: await shell.place(), signal, interrupt: signal, onWait() {} });
  if ('output' in outcome) note(`result: ${outcome.output}`);
}

function transcribe(note: (line: string) => void): (event: CopilotEvent) => void {
  let text = '';
  return (event) => {
    if (event.type === 'request') note(`user: ${event.text}`);
    if (event.type === 'text') text += event.text;
    if (event.type === 'reply_end') {
      if (text.trim()) note(`model: ${text.trim()}`);
      text = '';
    }
    if (event.type === 'tool_call') note(`call: ${event.call.name} ${JSON.stringify(event.call.args)}`);
    if (event.type === 'tool_result') note(`result: ${event.output}`);
    if (event.type === 'notice' || event.type === 'error') note(`${event.type}: ${event.message}`);
  };
}
