import { spawn } from 'node:child_process';
import { testHome } from './home.js';
import { PANEMATE } from './programs.js';
import { scriptedOllama } from './scripted-ollama.js';

/** Starts the built command with no terminal. `ended` resolves to its status and what it printed. */
export function startPanemate(args, { env, cwd, input }) {
  // A session of its own has no /dev/tty, whatever runs the tests.
  const child = spawn(process.execPath, [PANEMATE, ...args], { env, cwd, detached: true });
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      printed[name] += text;
    });
  }
  child.stdin.on('error', () => {}).end(input);
  const ended = new Promise((resolve) => child.on('close', (status) => resolve({ status, ...printed })));
  return { child, printed, ended };
}

/** An empty home and a scripted Ollama, with `run` for any command and `ask` for `ask --json`. */
export async function commandLine(replies = [], { files, env: extraEnv, ...serverOptions } = {}) {
  const ollama = await scriptedOllama(replies, serverOptions);
  const { home, env: homeEnv } = testHome(files);
  const env = { ...homeEnv, OLLAMA_HOST: ollama.url, ...extraEnv };
  const start = (args, input) => startPanemate(args, { env, cwd: home, input });
  const run = (args, input) => start(args, input).ended;
  async function ask(args, input) {
    const result = await run(['ask', '--json', ...args], input);
    const events = result.stdout.split('\n').filter(Boolean).map(JSON.parse);
    return { ...result, events, of: (type) => events.filter((event) => event.type === type) };
  }
  return { ollama, home, env, start, run, ask };
}

/** The newest message of a chat request. */
export const lastMessage = (request) => request.messages.at(-1).content;
