import { onTestFinished } from 'vitest';
import { Sandbox } from '../../src/eval/sandbox/sandbox.js';
import { missing } from '../support/programs.js';

export const noSandbox = missing(process.platform === 'darwin' ? 'sandbox-exec' : 'bwrap');

export async function openSandbox(layout = {}) {
  const sandbox = await Sandbox.open(process.env, layout);
  onTestFinished(() => sandbox.close());
  return sandbox;
}

/** Whether the task passes when these commands are all that the model does. */
export async function passesBy(task, sandbox, ...commands) {
  const { judge } = await task.prepare(sandbox);
  const outputs = [];
  for (const command of commands) outputs.push((await sandbox.run(command)).output);
  return judge({ outputs, answer: 'Done.', hasCalled: commands.length > 0 });
}
