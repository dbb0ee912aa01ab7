import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lastMessage } from '../support/cli.js';
import { shellWithCopilot } from '../support/copilot.js';
import { missing, SHELLS } from '../support/programs.js';
import { calls, proposes, says } from '../support/scripted-ollama.js';
import { enterCommand } from '../support/shells.js';

describe.each(SHELLS)('in %s', (program) => {
  test.skipIf(missing('tmux', program))('a failure is explained, and the cure runs in the real shell', async () => {
    const replies = [
      [...says('The file is in **site**.'), ...proposes('cd site && export SEEN=yes')],
      proposes('cat notes.txt'),
      says('All done.'),
    ];
    const { shell, ollama, home, open } = await shellWithCopilot(program, replies, {
      files: { 'site/notes.txt': 'buy milk\n' },
      env: { PANEMATE_REHEARSE: '' },
    });
    await enterCommand(shell, 'cat notes.txt');
    const copilot = await open('ai why did that fail');

    await copilot.waitFor('The file is in site.');
    const told = lastMessage(ollama.requests[0]);
    expect(told).toMatch(/\$ cat notes.txt\ncat: .*No such file or directory\n\[exit code 1\]/);
    expect(told).toContain(`folder ${home}`);
    expect(told).toMatch(/why did that fail$/);
    expect(told).not.toContain('$ ai');

    await copilot.answer('y');
    await copilot.waitFor(missing('bwrap') ? '$ cat notes.txt' : '┆ printed buy milk');
    await copilot.answer('y');
    await copilot.waitFor('All done.');
    expect(lastMessage(ollama.requests[2])).toMatch(/^buy milk\n\[exit code 0/);
    shell.enter('echo "$SEEN in $PWD"');
    await shell.waitFor(`yes in ${home}/site`);
  });
});

describe.skipIf(missing('tmux', 'git'))('a card', () => {
  test('can be edited, inserted and declined', async () => {
    const replies = [proposes('touch one'), says('Made.'), proposes('touch two'), proposes('touch three')];
    const { shell, ollama, home, open } = await shellWithCopilot('bash', replies);
    const copilot = await open('ai make a file');
    await copilot.answer('e');
    await copilot.waitFor('[esc] back');
    copilot.type('.txt');
    await copilot.waitFor('touch one.txt');
    copilot.press('Enter');
    await copilot.answer('y');
    await copilot.waitFor('Made.');

    copilot.enter('another');
    await copilot.answer('i');
    await shell.waitFor(/ready\$ touch two/);
    copilot.enter('a third');
    await copilot.waitFor('$ touch three');
    await copilot.answer('n');
    await copilot.waitFor('Declined');
    expect(ollama.requests).toHaveLength(4);
    expect(['one', 'one.txt', 'two', 'three'].filter((name) => existsSync(join(home, name)))).toEqual(['one.txt']);
  });

  test('shows a command that pages with its pager off', async () => {
    const copilot = await (await shellWithCopilot('bash', [proposes('git log -3')])).open('ai what is new');
    await copilot.waitFor('$ git --no-pager log -3');
  });

  test('lapses when the folder changes, and is drawn again', async () => {
    const files = { 'other/.keep': '' };
    const { shell, home, open } = await shellWithCopilot('bash', [proposes('touch here'), says('Made.')], { files });
    const copilot = await open('ai make a file');
    await copilot.waitFor('[n] no');
    // The prompt after `ai` may still be to come, so prompts cannot be counted.
    shell.enter('cd other');
    await shell.waitFor(/ready\$ cd other\nready/);
    await copilot.answer('y');
    await copilot.waitFor('The approval lapsed');
    expect([existsSync(join(home, 'here')), existsSync(join(home, 'other/here'))]).toEqual([false, false]);
    await copilot.answer('y');
    await copilot.waitFor('Made.');
    expect(existsSync(join(home, 'other/here'))).toBe(true);
  });

  test('says what is at stake, and /diff and /undo take it from there', async () => {
    const files = { 'app.yml': 'port: 8080\n' };
    const replies = [proposes("sed -i.bak 's/8080/3000/' app.yml"), says('Changed.')];
    const { home, open } = await shellWithCopilot('bash', replies, { files, columns: 200 });
    const copilot = await open('ai change the port');
    await copilot.waitFor('can be undone');
    await copilot.answer('y');
    await copilot.waitFor('Changed.');
    copilot.enter('/diff');
    await copilot.waitFor('+port: 3000');
    copilot.enter('/undo');
    await copilot.waitFor('Undid');
    expect(readFileSync(join(home, 'app.yml'), 'utf8')).toBe('port: 8080\n');
    expect(existsSync(join(home, 'app.yml.bak'))).toBe(false);
  });

  test('waits while the shell is busy, and can run in a scratch pane', async () => {
    const { shell, ollama, open } = await shellWithCopilot('bash', [proposes('echo aside'), says('Seen.')], {
      columns: 200,
    });
    const copilot = await open();
    shell.enter('echo serving; cat');
    await shell.waitFor(/^serving/m);
    copilot.enter('is it up?');
    await copilot.answer('y');
    await copilot.waitFor('Nothing was typed');
    expect(lastMessage(ollama.requests[0])).toMatch(/serving\n\[still running/);
    await copilot.answer('s');
    await copilot.waitFor('Seen.');
    expect(lastMessage(ollama.requests[1])).toContain('aside\n[exit code 0');
    expect(shell.screen()).not.toContain('aside');
  });
});

describe.skipIf(missing('tmux'))('the pane', () => {
  test('outlives a server fault and its target, and keeps the conversation', async () => {
    const fault = (_, response) => void response.writeHead(500).end('{"error":"out of memory"}');
    const replies = [says('First answer.'), fault, says('Still here.')];
    const { shell, run, ollama, open } = await shellWithCopilot('bash', replies, { columns: 200 });
    const copilot = await open('ai one');
    await copilot.waitFor('First answer.');
    copilot.enter('two');
    await copilot.waitFor('out of memory');
    run('kill-pane', '-t', shell.id);
    await copilot.waitFor('has closed');
    copilot.enter('three');
    await copilot.waitFor('Still here.');
    expect(JSON.stringify(ollama.requests[2].messages)).toContain('First answer.');
  });

  test('reads another pane only once it is added, and /forget drops what was seen', async () => {
    const replies = [says('One.'), says('Two.'), calls('read_file', { path: 'output:1' }), says('Three.')];
    const { shell, run, pane, ollama, open } = await shellWithCopilot('bash', replies, { columns: 200 });
    const other = pane(run('new-window', '-dPF', '#{pane_id}', 'echo from-the-log; cat'));
    await other.waitFor('from-the-log');
    shell.enter('seq 40000 42000');
    await shell.waitFor(/42000\nready/);
    const copilot = await open('ai one');
    await copilot.waitFor('One.');
    expect(JSON.stringify(ollama.requests[0])).not.toContain('from-the-log');
    copilot.enter(`/panes add ${other.id}`);
    await copilot.waitFor('now reads');
    copilot.enter('two');
    await copilot.waitFor('Two.');
    expect(JSON.stringify(ollama.requests[1])).toMatch(/42000.*from-the-log/);

    shell.enter('echo never-sent');
    await shell.waitFor(/^never-sent\nready/m);
    copilot.enter('/forget');
    await copilot.waitFor('is forgotten');
    copilot.enter('three');
    await copilot.waitFor('Three.');
    expect(JSON.stringify(ollama.requests[3].messages)).not.toMatch(/41999|from-the-log|never-sent/);
  });

  test('/quit leaves tmux as it was', async () => {
    const { shell, run, paneIds, open } = await shellWithCopilot('bash', []);
    const state = () => [shell.format('#{window_layout} #{pane_pipe}'), run('show-options', '-p', '-t', shell.id)];
    const before = state();
    (await open()).enter('/quit');
    await expect.poll(paneIds).toEqual([shell.id]);
    expect(state()).toEqual(before);
  });
});
