import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lastMessage } from '../support/cli.js';
import { shellWithCopilot } from '../support/copilot.js';
import { missing } from '../support/programs.js';
import { calls, proposes, says } from '../support/scripted-ollama.js';
import { enterCommand } from '../support/shells.js';

const SMALL = { columns: 80, rows: 24 };

/** A hooked shell in a window of its own, where `line` runs. */
async function beside(tmux, line, shows) {
  const id = tmux.run('new-window', '-d', '-n', 'api', '-c', tmux.home, '-PF', '#{pane_id}', 'bash --rcfile .bashrc');
  const pane = tmux.pane(id);
  await pane.waitFor(/\$ $/m);
  pane.enter(line);
  await pane.waitFor(shows);
  return pane;
}

describe.skipIf(missing('tmux'))('in a window of 80 by 24', () => {
  test('the model hears of other panes only when they matter, and reads one only after a yes', async () => {
    const read = (pane) => calls('read_pane', { pane });
    const replies = [says('Hello.'), read('%1'), read('%9'), read('1'), read('%2'), says('It is the port.')];
    const files = { 'app.log': 'port 3000 is taken\n', 'hush.log': 'hush hush\n' };
    const tmux = await shellWithCopilot('bash', replies, { ...SMALL, files });
    await beside(tmux, 'tail -f app.log', 'is taken');
    await beside(tmux, ' tail -f hush.log', 'hush hush');
    const copilot = await tmux.open();
    const sent = () => JSON.stringify(tmux.ollama.requests);
    copilot.enter('hello');
    await copilot.waitFor('Hello.');
    expect(sent()).not.toMatch(/read_pane|other_panes|Groups:[^.]*panes/);

    copilot.enter('what is wrong with the server?');
    await copilot.waitFor('Show the model the pane %1');
    await copilot.answer('n');
    await copilot.waitFor('Declined');
    expect(lastMessage(tmux.ollama.requests[1])).toMatch(
      /%1: tail app.log, in ~, window \d \(api\)\n%2: a private command/,
    );
    expect(sent()).not.toContain('is taken');

    copilot.enter('do look');
    await copilot.waitFor('There is no pane %9');
    await copilot.answer('y');
    await copilot.waitFor('Show the model the pane %2');
    await copilot.answer('y');
    await copilot.waitFor('It is the port.');
    expect(sent()).toContain('port 3000 is taken');
    expect(sent()).not.toContain('hush');
    expect(tmux.pane('%1').format('#{pane_pipe}')).toBe('0');
  });

  test('/watch notices a new error in a log that never rests, and only counts its repeats', async () => {
    const replies = [says('Orders time out.'), says('The disk is full.')];
    // The chatter starts with the first error, so no stall can pass for a rest with news in it.
    const script = `while sleep 0.02; do [ -s app.log ] && echo "INFO served $RANDOM" >>app.log; done &
      echo serving; exec tail -n +1 -f app.log`;
    const tmux = await shellWithCopilot('bash', replies, { ...SMALL, files: { 'serve.sh': script, 'app.log': '' } });
    const log = await beside(tmux, 'bash serve.sh', 'serving');
    const copilot = await tmux.open();
    copilot.enter(`/watch ${log.id} new problems`);
    await copilot.waitFor('Watching %1.');
    const orders = (count) => Array.from({ length: count }, (_, n) => `ERROR order ${n} timed out\n`).join('');
    appendFileSync(join(tmux.home, 'app.log'), `${orders(50)}INFO served 1\n`);
    await copilot.waitFor('Orders time out.');
    appendFileSync(join(tmux.home, 'app.log'), `${orders(50)}FATAL no space left\n${'INFO served 1\n'.repeat(5000)}`);
    await copilot.waitFor('The disk is full.');
    expect(lastMessage(tmux.ollama.requests[1])).toContain('FATAL no space left');
    expect(lastMessage(tmux.ollama.requests[1]).length).toBeLessThan(1000);
    copilot.enter('/watch');
    await copilot.waitFor('100 × ERROR order 0 timed out');
    expect(tmux.ollama.requests).toHaveLength(2);
    copilot.enter('/watch off');
    await expect.poll(() => log.format('#{pane_pipe}')).toBe('0');
    copilot.enter(`/watch ${log.id} the disk`);
    await expect.poll(() => copilot.history().split('Watching %1.').length).toBe(3);
    tmux.run('kill-pane', '-t', log.id);
    await copilot.waitFor('Watching has stopped.');
  });

  test("a card follows the shell's exports to the file that they name", async () => {
    const files = { 'other.yaml': 'current-context: shop-prod\n' };
    const options = { ...SMALL, files, rc: 'kubectl() { :; }' };
    const tmux = await shellWithCopilot('bash', [proposes('kubectl rollout restart deploy/api')], options);
    const copilot = await tmux.open();
    await enterCommand(tmux.shell, 'export KUBECONFIG=~/other.yaml');
    copilot.enter('restart the api');
    await expect.poll(copilot.screen).toMatch(/danger[\s\S]*PRODUCTION: Kubernetes context shop-prod[\s\S]*yes/);
  });
});
