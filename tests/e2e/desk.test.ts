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
    const chatter =
      'while sleep 0.02; do echo "INFO served $RANDOM"; done >>app.log &\nexec tail -n 1 -s 0.05 -f app.log';
    const script = process.platform === 'linux' ? chatter : chatter.replace(' -s 0.05', '');
    const tmux = await shellWithCopilot('bash', replies, { ...SMALL, files: { 'serve.sh': script, 'app.log': '' } });
    const log = await beside(tmux, 'bash serve.sh', 'INFO served');
    const copilot = await tmux.open();
    copilot.enter(`/watch ${log.id} new problems`);
    await copilot.waitFor('Watching %1.');
    const orders = (count) => Array.from({ length: count }, (_, n) => `ERROR order ${n} timed out\n`).join('');
    appendFileSync(join(tmux.home, 'app.log'), orders(50));
    await copilot.waitFor('Orders time out.');
    appendFileSync(join(tmux.home, 'app.log'), `${orders(50)}FATAL no space left\n${'INFO served 1\n'.repeat(5000)}`);
    await copilot.waitFor('The disk is full.');
    expect(lastMessage(tmux.ollama.requests[1])).toContain('FATAL no space left');
    expect(lastMessage(tmux.ollama.requests[1]).length).toBeLessThan(1000);
    copilot.enter('/watch');
    await copilot.waitFor('100 × ERROR order 0 timed out');
    expect(tmux.ollama.requests).toHaveLength(2);
    tmux.run('kill-pane', '-t', log.id);
    await copilot.waitFor('Watching has stopped.');
  });

  test("a card follows the shell's exports", async () => {
    const tmux = await shellWithCopilot('bash', [proposes('aws s3 mb s3://a')], { ...SMALL, rc: 'aws() { :; }' });
    const copilot = await tmux.open();
    await enterCommand(tmux.shell, 'export AWS_PROFILE=shop-prod');
    copilot.enter('make a bucket');
    await expect.poll(copilot.screen).toMatch(/danger[\s\S]*PRODUCTION: AWS profile\s+shop-prod[\s\S]*yes/);
  });
});
