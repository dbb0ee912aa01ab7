import { expect } from 'vitest';
import { shellWithCopilot } from '../support/copilot.js';
import { proposes } from '../support/scripted-ollama.js';
import { attachTo, finished, lastLine } from '../terminal/pane/attached.js';

const failing = (word) => `sh -c 'echo ${word} | tr a-z A-Z >&2; exit 3'`;
const failure = (word) => ({ command: failing(word), exitCode: 3, output: `${word.toUpperCase()}\n` });

/**
 * Does what panemate is for in a shell with the user's own set-up: sees failures from before and after it attached, runs
 * approved commands and, if given the `key` for a wish, uses that and `fix`. `prompt` matches a row that waits for a command.
 */
export async function doMainJobs(program, { key = '', prompt = /^ready\$$/, files = {}, ...options }) {
  const own = { stats: '', 'projects/a': '', ...files };
  const user = await shellWithCopilot(program, [proposes('echo wished')], { ...options, files: own, prompt: /\S/ });
  const pane = user.shell;
  const waits = () => expect.poll(() => lastLine(pane)).toMatch(prompt);
  async function fail(word, lead = '') {
    pane.enter(lead + failing(word));
    await pane.waitFor(word.toUpperCase());
    await waits();
  }
  await waits();
  await fail('early');
  const { run, commands, shell } = await attachTo(user);
  expect(await commands()).toMatchObject([{ ...failure('early'), outputSeen: 'whole' }]);
  await fail('late');
  await fail('hush', ' ');
  expect(await commands()).toMatchObject([failure('late')]);

  pane.type('echo half');
  await pane.waitFor('echo half');
  expect((await shell.facts()).functions).toContain('fix');
  expect(await run('echo status "a!b"\nprintf end; sh -c "exit 4"')).toMatchObject(finished('status a!b\nend', 4));
  await expect.poll(() => lastLine(pane)).toContain('echo half');
  pane.enter('-typed');
  await pane.waitFor(/^half-typed *$/m);
  await waits();
  expect(pane.history()).not.toMatch(/panemate|(?:bash|zsh|fish|ble\.sh): /);
  if (!key) return { ...user, run, commands, shell, pane, waits };

  pane.type(`a wish${key}`);
  await expect.poll(() => lastLine(pane)).toContain('echo wished');
  pane.enter('');
  await pane.waitFor(/^wished *$/m);
  await waits();
  pane.enter(`ls -d 'porjects'`);
  await pane.waitFor('No such file');
  await waits();
  pane.enter('fix');
  await expect.poll(() => lastLine(pane)).toContain('›');
  pane.enter('y');
  await pane.waitFor(/^projects\/? *$/m);
  await waits();
  expect((await commands()).at(-1)).toMatchObject({ command: 'ls -d projects', exitCode: 0 });
  return { ...user, run, commands, shell, pane, waits };
}
