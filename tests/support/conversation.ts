import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { sessionOptionsOf } from '../../src/cli/flags.js';
import { loadSettings } from '../../src/config/settings.js';
import { openSession } from '../../src/session/open.js';
import { SubprocessShell } from '../../src/terminal/subprocess/subprocess-shell.js';
import { testHome, writeFiles } from './home.js';
import { scriptedOllama } from './scripted-ollama.js';

/**
 * The real loop, tools and bash, against a scripted Ollama. `answers` are given to the cards that ask, in order:
 * a choice, an answer, or a function of the card that returns one. The shell starts in the home folder, which holds
 * `files`, or with `project` in `~/app`, which holds those. Commands are rehearsed only with `PANEMATE_REHEARSE` in `env`.
 */
export async function converse(
  replies,
  { answers = [], flags = {}, files, project, env: extraEnv, lasting, shell: givenShell, ...serverOptions } = {},
) {
  const ollama = await scriptedOllama(replies, serverOptions);
  const { home, env } = testHome(files);
  const cwd = project ? join(home, 'app') : home;
  mkdirSync(cwd, { recursive: true });
  writeFiles(cwd, project ?? {});
  const environment = { ...env, OLLAMA_HOST: ollama.url, PANEMATE_REHEARSE: 'off', ...extraEnv };
  const shell = givenShell ?? new SubprocessShell({ environment, cwd, timeoutMs: 60_000 });
  const settings = loadSettings(environment);
  const session = await openSession({ ...sessionOptionsOf(flags), environment, settings, shell, cwd, lasting });
  const { conversation } = session;
  onTestFinished(() => session.close());

  const events = [];
  session.subscribe(({ event }) => {
    events.push(event);
    if (event.type !== 'proposal' || event.card.choices.length === 0) return;
    const next = answers.shift() ?? 'unanswered';
    const answer = typeof next === 'function' ? next(event.card) : next;
    if (answer) session.answer(event.card.id, typeof answer === 'string' ? { choice: answer, typed: 'yes' } : answer);
  }, 0);
  const of = (type) => events.filter((event) => event.type === type);
  const cards = () => of('proposal').map(({ card }) => card);
  /** Resolves to the text of a /command's reply, and rejects with its error. */
  async function slash(line, ui) {
    const [, name, argument] = /^\/(\w+) ?(.*)$/s.exec(line);
    const seen = events.length;
    const reason = await session.runCommand(name, argument, ui);
    const last = (type) => events.slice(seen).findLast((event) => event.type === type);
    if (reason !== 'complete') throw new Error(last('error')?.message ?? reason);
    return last('command_reply')?.text;
  }
  return { session, slash, conversation, ollama, home, cwd, environment, shell, events, of, cards };
}
