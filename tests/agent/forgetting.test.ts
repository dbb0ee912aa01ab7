import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { converse } from '../support/conversation.js';
import { shellWithCopilot } from '../support/copilot.js';
import { converseExtended } from '../support/extensions.js';
import { missing, PANEMATE, SHELLS } from '../support/programs.js';
import { calls, proposes, says } from '../support/scripted-ollama.js';
import { enterCommand } from '../support/shells.js';

const LINE = 'the lease for QUARTZ ends in May';
const project = {
  'plan.txt': `${LINE}\n`,
  'long.txt': `${'filler\n'.repeat(9000)}${LINE}\n`,
  'AGENTS.md': 'Use pnpm.',
};
const flags = { yes: true, tools: 'run_command,read_file,search_files,edit_file,scratchpad' };

function savedIn(home) {
  const folder = join(home, '.local/state/panemate/conversations');
  return readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
}

describe.each([
  ['', () => {}],
  [' and a compaction', ({ thread }) => expect(thread.compact({ lastStepOnly: true })).toBe(true)],
])('what was forgotten after a turn%s', (_, between) => {
  test.each([
    ['a search', 'look', [calls('search_files', { pattern: 'lease' })]],
    ['an @file', 'look at @plan.txt', []],
    ['piped input', 'look', [], LINE],
    ['a command that was cut', 'look', [proposes('cat long.txt')]],
    [
      "an edit's error",
      'look',
      [calls('edit_file', { path: 'plan.txt', old_text: 'the lease for X ends in May', new_text: '' })],
    ],
    ['the scratchpad', 'look at @plan.txt', [calls('scratchpad', { text: `Found: ${LINE}` })]],
    ['thinking', 'look at @plan.txt', [[{ thinking: 'So, QUARTZ.' }, ...proposes('true')]]],
  ])('is in no later request and not in the saved conversation: %s', async (_, request, steps, piped) => {
    const replies = [...steps, says('I have looked.\nQUARTZ is due.'), proposes('seq 900'), says('Counted.')];
    const later = [calls('read_file', { path: 'output:1', start_line: 9000 }), calls('scratchpad', {}), says('Fine.')];
    const { conversation, ollama, home } = await converse([...replies, ...later, says('Fine.')], { project, flags });
    await conversation.send(request, piped);
    expect(JSON.stringify(ollama.requests.at(-1))).toContain(LINE);
    await conversation.send('count');
    between(conversation);

    await conversation.thread.forget();
    const count = ollama.requests.length;
    await conversation.send('go on');
    conversation.resume();
    await conversation.send('and again');
    const sent = JSON.stringify(ollama.requests.slice(count));
    expect(sent + savedIn(home)).not.toContain('QUARTZ');
    expect(sent).toMatch(new RegExp(`${request}.*Counted\\..*Use pnpm`));
    expect(savedIn(home)[0]).toMatch(/^\{"type":"conversation".*I have looked\./s);
  });
});

test("so is the output of a user's tool", async () => {
  const tool = `import { tool } from 'panemate'; import * as z from 'zod';
    export class Lease {
      @tool({ name: 'lease', description: 'The lease.', schema: z.object({}) })
      run() { return { action: 'result', output: '${LINE}' }; }
    }`;
  const files = { '.config/panemate/tools/lease.ts': tool };
  const { conversation, call } = await converseExtended({ files });
  expect((await call('lease', {}, 'use lease')).output).toBe(LINE);
  await conversation.thread.forget();
  expect(JSON.stringify(conversation.thread.request)).not.toContain('QUARTZ');
});

describe.skipIf(missing('tmux', ...SHELLS))('a pane that is opened again after /forget', () => {
  async function forgetAndQuit(copilot, paneIds, count) {
    copilot.enter('/forget');
    await copilot.waitFor('is forgotten');
    copilot.enter('/quit');
    await expect.poll(paneIds).toHaveLength(count);
  }

  test.each(SHELLS)('has only what %s has run since', async (program) => {
    const { shell, ollama, open, paneIds } = await shellWithCopilot(program, [says('One.')], { columns: 200 });
    await enterCommand(shell, 'echo QUARTZ');
    await forgetAndQuit(await open(), paneIds, 1);
    await enterCommand(shell, 'echo since');
    await (await open('ai one')).waitFor('One.');
    expect(JSON.stringify(ollama.requests)).toMatch(/^(?!.*QUARTZ).*echo since/);
  });

  test('is not told to `fix` or `cmd` either', async () => {
    const { shell, ollama, open, paneIds } = await shellWithCopilot('bash', [proposes('echo made')], { columns: 200 });
    await enterCommand(shell, 'ls QUARTZ');
    await forgetAndQuit(await open(), paneIds, 1);
    shell.enter('fix');
    await shell.waitFor('A private or forgotten one has none.');
    shell.enter(`'${process.execPath}' '${PANEMATE}' cmd do that again`);
    await shell.waitFor('echo made');
    expect(JSON.stringify(ollama.requests)).toMatch(/^(?!.*QUARTZ).*do that again/);
  });

  test('has only the new lines of a pane with no hooks', async () => {
    const { ollama, open, paneIds, pane, run } = await shellWithCopilot('bash', [says('One.')], { columns: 200 });
    const log = pane(run('new-window', '-dPF', '#{pane_id}', 'echo QUARTZ; cat'));
    await log.waitFor('QUARTZ');
    async function openOnLog() {
      const copilot = await open();
      copilot.enter(`/panes add ${log.id}`);
      await copilot.waitFor('now reads');
      return copilot;
    }
    await forgetAndQuit(await openOnLog(), paneIds, 2);
    log.enter('since');
    await log.waitFor('since\nsince');
    const copilot = await openOnLog();
    copilot.enter('one');
    await copilot.waitFor('One.');
    expect(JSON.stringify(ollama.requests)).toMatch(/^(?!.*QUARTZ).*since/);
  });
});
