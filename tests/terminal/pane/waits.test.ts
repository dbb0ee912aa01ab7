import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Widget } from '../../../src/terminal/pane/hooks/widget.js';
import { missing, SHELLS } from '../../support/programs.js';
import { startShell } from '../../support/shells.js';
import { attached, attachTo, finished } from './attached.js';

const isMissing = missing('tmux', 'less', 'vim', ...SHELLS);
const SERVER = `sh -c 'echo listening; read line; echo "stopped"; exit 3'`;

/** A pane that stands for the copilot, and has the focus. */
function withCopilot(tmux) {
  const copilot = tmux.run('split-window', '-hPF', '#{pane_id}', 'cat', '-v');
  const focus = () => tmux.run('display-message', '-p', '#{pane_id}');
  return { copilot, focus };
}

describe.skipIf(isMissing).each(SHELLS)('a wait in %s', (program) => {
  test('ends when panemate or the user interrupts, but not on a plain status of 130', async () => {
    const { start, run, pane } = await attached(program);
    const first = await start(SERVER);
    await pane.waitFor(/^listening/m);
    first.interrupt();
    expect(await first.outcome).toMatchObject({ state: 'interrupted', output: expect.stringMatching(/^listening\n/) });

    const second = await start(`sh -c 'echo again; exec sleep 600'`);
    await pane.waitFor(/^again/m);
    pane.press('C-c');
    expect(await second.outcome).toMatchObject({ state: 'interrupted' });
    expect(await run(`sh -c 'exit 130'`)).toMatchObject(finished('', 130));
  });

  test('ends when the user suspends the command, but not on that status alone', async () => {
    const { start, run, pane } = await attached(program);
    expect(await run(`sh -c 'exit 148'`)).toMatchObject(finished('', 148));
    const server = await start(SERVER);
    await pane.waitFor(/^listening/m);
    pane.press('C-z');
    expect(await server.outcome).toMatchObject({ state: 'suspended' });
  });

  test('can be given up, and the end is then told as activity', async () => {
    const { start, run, pane, shell, commands } = await attached(program);
    const server = await start(SERVER);
    await pane.waitFor(/^listening/m);
    await expect.poll(() => shell.place()).toMatchObject({ kind: 'hooked', busy: 'sh is running' });
    server.handOver();
    expect(await server.outcome).toMatchObject({ state: 'still_running', wait: 'running', output: 'listening\n' });
    expect(await run('echo never')).toEqual({ state: 'busy', reason: 'sh is running' });
    pane.enter('');
    await pane.waitFor(/^stopped/m);
    await expect.poll(async () => (await commands()).at(-1)).toMatchObject({ command: SERVER, exitCode: 3 });
    expect(pane.history()).not.toContain('never');
  });

  test('ends when the shell is replaced or the pane closes', async () => {
    const { run, shell, reaches, tmux } = await attached(program);
    withCopilot(tmux);
    const closed = vi.fn();
    shell.onClose(closed);
    const before = await shell.place();
    expect(await run(`exec ${program}`)).toMatchObject({ state: 'shell_gone', reason: 'exec replaced the shell' });
    expect(await run('echo never', { place: before })).toMatchObject({ state: 'moved' });
    expect(await run('exec sh')).toMatchObject({ state: 'shell_gone' });
    await reaches({ kind: 'hookless', program: 'sh', busy: undefined });
    expect(await run('exit')).toMatchObject({ state: 'shell_gone' });
    await expect(shell.place()).rejects.toThrow(/has closed/);
    expect(closed).toHaveBeenCalledOnce();
  });

  test('for the user moves the focus there and back, and records no answer', async () => {
    const { start, pane, tmux } = await attached(program, {
      files: {
        'ask.sh': `printf 'Go on? [y/N] '; read a; stty -echo; printf 'Key: '; read b; stty echo; echo; echo "\${#a} \${#b}"`,
      },
    });
    const { copilot, focus } = withCopilot(tmux);
    const asking = await start('sh ask.sh');
    await asking.waitsFor('question');
    expect(focus()).toBe(pane.id);
    pane.enter('yes-please');
    await asking.waitsFor('password');
    pane.enter('hunter2');
    expect(await asking.outcome).toMatchObject(finished('Go on? [y/N] [answer not recorded]\nKey: \n10 7\n'));
    await expect.poll(focus).toBe(copilot);
  });
});

describe.skipIf(isMissing)('a wait', () => {
  test.each([
    ['seq 500 | less', 'pager', 'q'],
    ['seq 500 | less -X', 'pager', 'q'],
    ['vim -u NONE notes', 'editor', 'ihush-hush\x1b:wq\r'],
    ['read -s -p "" word', 'password', 'hush-hush\r'],
    ['read -e -p "Name: " word', 'question', 'hush-hush\r'],
  ])('is named for %s, and nothing is typed there meanwhile', async (command, wait, keys) => {
    const { start, pane, shell, tmux } = await attached('bash');
    const running = await start(command);
    await running.waitsFor(wait);
    const second = await attachTo(tmux);
    expect(await second.run('touch never')).toMatchObject({ state: 'busy' });
    expect((await shell.place()).busy).toBeDefined();
    pane.type(keys);
    const outcome = await running.outcome;
    expect(outcome).toMatchObject({ state: 'finished', exitCode: 0 });
    expect(outcome.output).not.toContain('hush');
    expect(existsSync(join(tmux.home, 'never'))).toBe(false);
  });

  test("is not taken for the prompt of a shell in an editor's own terminal", async () => {
    const tmux = await startShell('bash', { files: { 'sub/.keep': '' } });
    const pane = tmux.first;
    pane.enter(`vim -u NONE -c 'cd sub' -c 'terminal bash --rcfile ../.bashrc' -c 'wincmd w'`);
    await expect.poll(pane.screen).toMatch(/^ready\$ *$.*running\]/ms);
    const early = await attachTo(tmux);
    expect(await early.shell.place()).toMatchObject({ cwd: tmux.home, busy: expect.stringContaining('vim') });
    await early.shell.detach();
    pane.press('C-z');
    await pane.waitFor(/Stopped.*\nready/);
    const { run } = await attachTo(tmux);
    expect(await run('pwd')).toMatchObject(finished(`${tmux.home}\n`));
  });

  test('after a label is no question, and loses no output', async () => {
    const { run, start } = await attached('bash');
    const slow = await start(`printf 'Building: '; sleep 1; echo FAILED`);
    expect(await slow.outcome).toMatchObject(finished('Building: FAILED\n'));
    expect(slow.waits).toEqual(['running']);
    expect(await run('exit 4')).toMatchObject({ state: 'shell_gone' });
  });

  test('ends when the shell exits in a pane that stays', async () => {
    const { run, shell } = await attached('bash', { config: 'set -g remain-on-exit on' });
    expect(await run('exit 4')).toMatchObject({ state: 'shell_gone' });
    await expect(shell.place()).rejects.toThrow(/has closed/);
  });

  test('rings the bell after a long command when the user is elsewhere, and only then', async () => {
    const { start, run, pane, tmux } = await attached('bash');
    tmux.run('new-window', 'cat', '-v');
    await run('true');
    const server = await start(SERVER);
    await pane.waitFor(/^listening/m);
    await server.waitsFor('running');
    expect(pane.format('#{window_bell_flag}')).toBe('0');
    const now = performance.now.bind(performance);
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + 60_000);
    onTestFinished(() => clock.mockRestore());
    pane.enter('');
    await server.outcome;
    await expect.poll(() => pane.format('#{window_bell_flag}')).toBe('1');
  });
});

describe.skipIf(isMissing).each(SHELLS)('a scratch pane beside %s', (program) => {
  test("has the busy shell's folder, exports and aliases, and closes", async () => {
    const rc = program === 'fish' ? `alias greet='echo hi'` : '';
    const { run, start, pane, tmux, shell, home } = await attached(program, { rc, files: { 'sub/x': '' } });
    await run(`cd sub; export WORD="it's"; alias greet='echo hi'`);
    await shell.facts();
    pane.enter(SERVER);
    await pane.waitFor(/^listening/m);
    expect(await run('greet $WORD\npwd; false', { scratch: true })).toMatchObject(
      finished(`hi it's\n${home}/sub\n`, 1),
    );
    expect(tmux.paneIds()).toEqual([pane.id]);

    const server = await start(SERVER, { scratch: true });
    await server.waitsFor('running');
    const scratch = tmux.pane(tmux.paneIds()[1]);
    await scratch.waitFor(/\[panemate scratch\] sh -c.*\nlistening/);
    server.handOver();
    expect(await server.outcome).toMatchObject({ state: 'still_running' });
    scratch.enter('');
    await scratch.waitFor('exit code 3');
  });
});

describe.skipIf(isMissing).each(SHELLS)('an approval in %s', (program) => {
  test('lapses when the folder or the shell changes', async () => {
    const { run, shell, pane, reaches, home } = await attached(program, { files: { 'sub/x': '' } });
    const approved = await shell.place();
    pane.enter('cd sub');
    await reaches({ cwd: `${home}/sub` });
    expect(await run('touch ~/never', { place: approved })).toEqual({
      state: 'moved',
      reason: `the pane is now at ${program} in ${home}/sub`,
    });
    pane.enter(`cd ..; ${program}`);
    await expect.poll(() => shell.place()).toMatchObject({ kind: 'hooked', cwd: home, busy: undefined });
    expect(await run('touch ~/never', { place: approved })).toMatchObject({ state: 'moved' });
    expect(await run('echo inner')).toMatchObject(finished('inner\n'));
    expect((await run('exit')).state).toBe(program === 'fish' ? 'finished' : 'shell_gone');
    await reaches({ identity: approved.identity });
    expect(await run('test -e never', { place: approved })).toMatchObject(finished('', 1));
  });

  test('is withdrawn for good when the shell does not answer in time', async () => {
    const tmux = await startShell(program);
    const { start, run, pane, home } = await attachTo(tmux);
    const pid = Number(pane.format('#{pane_pid}'));
    // tmux would wake its own child, so a slow key binding holds the editor up instead.
    const hold = `sh -c 'touch held; until test -e free; do sleep 0.05; done'`;
    const bind = {
      bash: `hold() { : $(${hold}); }; bind -x '"\\C-t": hold'`,
      zsh: `hold() { ${hold} }; zle -N hold; bindkey '^T' hold`,
      fish: `function hold; ${hold}; end; bind \\ct hold`,
    };
    await run(bind[program]);
    await run('true');
    pane.press('C-t');
    await expect.poll(() => existsSync(join(home, 'held'))).toBe(true);
    const late = await start('touch late');
    await expect.poll(() => existsSync(join(home, `panemate-${process.geteuid()}/${pid}.request`))).toBe(true);
    late.handOver();
    expect(await late.outcome).toMatchObject({ state: 'busy' });

    // The key of the first is still unread when the next is approved. No key may be left over for the command.
    const asked = vi.spyOn(Widget.prototype, 'ask');
    onTestFinished(() => asked.mockRestore());
    const next = await start(`sh -c 'read line; echo "got $line" | cat -v; test -e late'`);
    await expect.poll(() => asked).toHaveBeenCalled();
    writeFileSync(join(home, 'free'), '');
    await next.waitsFor('running');
    pane.enter('word');
    expect(await next.outcome).toMatchObject(finished('word\ngot word\n', 1));
  });

  test.skipIf(program === 'fish')('is not typed into a continuation prompt', async () => {
    const { run, pane } = await attached(program);
    await run('echo one\necho two');
    pane.enter('echo "open');
    await pane.waitFor(/^\w*>/m);
    expect(await run('echo joined')).toMatchObject({ state: 'busy', reason: expect.stringContaining('continuation') });
    pane.enter('shut"');
    await pane.waitFor(/^open\nshut\nready/m);
    expect(await run('echo free')).toMatchObject(finished('free\n'));
  });
});
