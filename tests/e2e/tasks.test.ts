import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isAlive } from '../../src/system/liveness.js';
import { isRunning } from '../../src/system/process-table.js';
import { Tmux } from '../../src/terminal/tmux.js';
import { isInSight } from '../../src/terminal/tmux-alert.js';
import { attachClient } from '../support/attached-client.js';
import { shellWithCopilot } from '../support/copilot.js';
import { missing } from '../support/programs.js';
import { proposes, says } from '../support/scripted-ollama.js';

const SMALL = { columns: 80, rows: 24 };
const CONFIG = '.config/panemate/config.toml';
const textOf = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : '');

describe.skipIf(missing('tmux', 'bash'))('a day of work', () => {
  test('a side question is answered above its card, which then allows the command', async () => {
    const replies = [proposes('echo 1 >>log'), says('It adds a line.'), proposes('echo 1 >>log'), says('Added.')];
    const { home, open } = await shellWithCopilot('bash', replies, SMALL);
    const copilot = await open('ai add two lines');
    await copilot.waitFor('waiting for your answer');
    copilot.enter('what does it do?');
    await expect.poll(copilot.screen).toMatch(/It adds a line\.\s+change.*\[c\] allow/s);
    await copilot.answer('c');
    await copilot.waitFor('Added.');
    expect(textOf(join(home, 'log'))).toBe('1\n1\n');
  });

  test('a task’s command ends with a copilot that is killed, though it ignores SIGTERM', async () => {
    const command = `sh -c 'trap "" TERM; echo $$ >pid; exec sleep 600'`;
    const { home, open } = await shellWithCopilot('bash', [proposes(command)]);
    const copilot = await open();
    copilot.enter('/task wait');
    await copilot.waitFor('/fg 1');
    copilot.enter('/fg');
    await copilot.answer('y');
    await expect.poll(() => textOf(join(home, 'pid'))).toMatch(/\d\n/);
    const pid = Number(textOf(join(home, 'pid')));
    expect(isRunning(pid)).toBe(true);
    const marker = readdirSync(join(home, '.local/state/panemate/tasks')).find((name) => /^\d.*json$/.test(name));
    process.kill(Number.parseInt(marker, 10), 'SIGKILL');
    await expect.poll(() => isRunning(pid)).toBe(false);
  });

  test('a card out of sight is announced as text, and a task that a crash cut off is only reported', async () => {
    const files = { [CONFIG]: `notify_command = 'echo "$PANEMATE_MESSAGE" >>notes'` };
    const tmux = await shellWithCopilot('bash', [proposes('touch ran')], { files });
    const { home, run, shell, ollama, open } = tmux;
    const copilot = await open();
    const client = await attachClient(tmux);
    const options = () =>
      ['-g', '-gw', '-s'].map((scope) =>
        run('show-options', scope)
          .split('\n')
          .filter((line) => !line.startsWith('@panemate_')),
      );
    const before = options();
    const isSeen = () => isInSight({ tmux: new Tmux(tmux.env), target: shell });
    expect(await isSeen()).toBe(true);
    run('resize-pane', '-Z', '-t', shell.id);
    expect(await isSeen()).toBe(false);
    run('resize-pane', '-Z', '-t', shell.id);
    run('new-window', 'cat');
    copilot.enter('/task make $(touch ran) #{pid}');
    await expect.poll(client.printed).toContain('panemate: task 1 waits at a card');
    await expect.poll(() => shell.format('#{window_bell_flag}')).toBe('1');
    await expect
      .poll(() => textOf(join(home, 'notes')))
      .toBe('panemate: task 1 waits at a card: make $(touch ran) #{pid}\n');
    expect(options()).toEqual(before);

    const marker = readdirSync(join(home, '.local/state/panemate/tasks'))[0];
    process.kill(Number.parseInt(marker, 10), 'SIGKILL');
    await expect.poll(() => isAlive(marker.split('.')[0])).toBe(false);
    await expect.poll(tmux.paneIds).not.toContain(copilot.id);
    const next = await open();
    await next.waitFor(/was cut off.*make\s+\$\(touch\s+ran\).*not\s+been\s+run\s+again/s);
    expect([ollama.requests.length, existsSync(join(home, 'ran'))]).toEqual([1, false]);
  });
});
