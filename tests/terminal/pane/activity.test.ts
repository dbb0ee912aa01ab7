import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lastCommandOfPane } from '../../../src/terminal/pane/last-command.js';
import { PaneSet } from '../../../src/terminal/pane/pane-set.js';
import { Tmux } from '../../../src/terminal/tmux.js';
import { missing, SHELLS } from '../../support/programs.js';
import { enterCommand, PROMPT, startShell } from '../../support/shells.js';
import { attached, attachTo, finished } from './attached.js';

const isMissing = missing('tmux', ...SHELLS);
const FAILING = `sh -c 'echo broken; exit 3'`;
const summary = ({ command, exitCode, output, outputSeen }) => [command, exitCode, output, outputSeen];

function storedIn(home) {
  const folder = join(home, `panemate-${process.geteuid()}`);
  const files = readdirSync(folder).map((name) => join(folder, name));
  return { folder, files, text: files.map((file) => readFileSync(file, 'utf8')).join('') };
}

describe.skipIf(isMissing).each(SHELLS)('the commands of %s', (program) => {
  describe.each(['before', 'after'])('typed %s panemate attaches', (when) => {
    async function after(lines, options) {
      const tmux = await startShell(program, options);
      const early = when === 'after' ? await attachTo(tmux) : undefined;
      for (const line of lines) await enterCommand(tmux.first, line);
      const watcher = early ?? (await attachTo(tmux));
      // Once this has run, each earlier mark has been read.
      await watcher.reaches({ busy: undefined });
      await watcher.run('true');
      return watcher;
    }

    test('come once, with status, folder and output', async () => {
      const long = `echo ${'wrapped-'.repeat(30)}end`;
      const { commands, home } = await after([FAILING, '', long, 'printf tail', 'echo echo']);
      const records = await commands();
      expect(records.map(summary)).toEqual([
        [FAILING, 3, 'broken\n', 'whole'],
        [long, 0, `${long.slice(5)}\n`, 'whole'],
        ['printf tail', 0, expect.stringMatching(/^tail/), 'whole'],
        ['echo echo', 0, 'echo\n', 'whole'],
      ]);
      expect(records[0].cwd).toBe(home);
      expect(await commands()).toEqual([]);
    });

    test.each(['', 'ignoreboth'])('leave out private ones, and know repeats (HISTCONTROL=%s)', async (HISTCONTROL) => {
      const secret = ` sh -c 'echo hush-$0; exit 9' output`;
      const lines = [FAILING, FAILING, secret, ` ${FAILING}`, ` env ${FAILING}`, 'fix --help', 'echo | panemate -h'];
      const { commands, home } = await after(lines, { env: { HISTCONTROL, _panemate_node: '/bin/true' } });
      expect((await commands()).map(summary)).toEqual([
        [FAILING, 3, 'broken\n', 'whole'],
        [FAILING, 3, 'broken\n', 'whole'],
      ]);
      expect(storedIn(home).text).not.toContain('hush');
    });
  });

  test('keep a folder and a text that need escaping, between ones that do not', async () => {
    const { pane, home, run, commands } = await attached(program, { files: { 'a;b%3B/file': '' } });
    const lines = ["cd 'a;b%3B'", 'echo plain', 'cd ..', 'echo %0A', 'echo main'];
    for (const line of lines) await enterCommand(pane, line);
    await run('true');
    const odd = join(home, 'a;b%3B');
    const folders = [home, odd, odd, home, home];
    expect(await commands()).toMatchObject(lines.map((command, index) => ({ command, cwd: folders[index] })));
  });

  test('are recorded again, in private files, after a cleaner has removed those', async () => {
    const tmux = await startShell(program, { rc: 'umask 022' });
    await enterCommand(tmux.first, 'true');
    const home = tmux.first.format('#{pane_current_path}');
    for (const file of storedIn(home).files) rmSync(file);
    await enterCommand(tmux.first, FAILING);
    expect(await lastCommandOfPane(new Tmux(tmux.env), tmux.first.id)).toMatchObject({ command: FAILING, exitCode: 3 });
    for (const file of storedIn(home).files) expect(statSync(file).mode & 0o777).toBe(0o600);
  });

  test('say so when the screen no longer has their output', async () => {
    const tmux = await startShell(program);
    await enterCommand(tmux.first, FAILING);
    const last = () => lastCommandOfPane(new Tmux(tmux.env), tmux.first.id);
    expect(summary(await last())).toEqual([FAILING, 3, 'broken\n', 'whole']);
    expect(tmux.first.format('#{pane_pipe}')).toBe('0');
    tmux.first.press('C-l');
    await expect.poll(() => tmux.first.screen().trim()).toBe(PROMPT);
    tmux.run('clear-history');
    expect(summary(await last())).toEqual([FAILING, 3, '', 'missing']);
  });

  test('are told while they run, and whole if they began before panemate attached', async () => {
    const command = `sh -c 'echo early; read a; echo late'`;
    const tmux = await startShell(program);
    const first = await attachTo(tmux);
    tmux.first.enter(command);
    await expect
      .poll(async () => (await first.commands()).map(summary))
      .toEqual([[command, undefined, 'early\n', 'whole']]);
    expect(await first.commands()).toEqual([]);
    await first.shell.detach();

    const { shell, pane } = await attachTo(tmux);
    expect(await shell.place()).toMatchObject({ kind: 'hooked', busy: 'sh is running' });
    expect(JSON.stringify(await shell.takeActivity())).toContain('early');
    const ended = new Promise((resolve) => shell.onCommandEnd(resolve));
    pane.enter('');
    expect(summary(await ended)).toEqual([command, 0, 'early\n\nlate\n', 'whole']);
    expect(await shell.lastCommand()).toEqual(await ended);
  });

  test('stay private while they run', async () => {
    const { pane, shell, reaches } = await attached(program);
    pane.enter(` sh -c 'echo hush-$0; read a' output`);
    await pane.waitFor('hush-output');
    await reaches({ busy: 'sh is running' });
    expect(await shell.takeActivity()).toEqual([]);
  });

  test('are kept in small private files, and the old ones expire', async () => {
    const { run, home } = await attached(program, { rc: 'umask 022' });
    await run('echo oldest');
    await run(`true ${'x'.repeat(30_000)}`);
    expect(storedIn(home).text.length).toBeLessThan(12_000);
    for (let count = 0; count < 64; count++) await run('true');
    const { folder, files, text } = storedIn(home);
    expect(text).not.toContain('oldest');
    expect(statSync(folder).mode & 0o777).toBe(0o700);
    for (const file of files.filter((path) => statSync(path).size > 0)) expect(statSync(file).mode & 0o777).toBe(0o600);
  });

  test('cannot be forged by output, or lost by `exec >file`', async () => {
    const { run, home, shell } = await attached(program);
    await run('true');
    const replay = storedIn(home)
      .text.trim()
      .split('\n')
      .map((line) => `\x1b]7701;${line}\x07`);
    const foreign = `\x1b]7701;1;prompt;1.2;1;bash;/tmp;/etc;\x07\x1b]7701;1;end;1.2;1;0;0;/;sure;;forged\x07`;
    writeFileSync(join(home, 'log'), `${replay.join('')}${foreign}seen\n`);
    expect(await run('cat log; false')).toMatchObject(finished('seen\n', 1));
    expect(await shell.place()).toMatchObject({ cwd: home });
    if (program === 'fish') return;
    await run('exec >out');
    expect(await run('echo moved; false')).toMatchObject(finished('', 1));
    expect(readFileSync(join(home, 'out'), 'utf8')).toBe('moved\n');
  });
});

describe.skipIf(isMissing)('a set of panes', () => {
  test('reads only its target until another is added, and can forget and retarget', async () => {
    const tmux = await startShell('bash');
    const other = tmux.pane(
      tmux.run('split-window', '-dPF', '#{pane_id}', '-c', tmux.home, 'env', 'PS1=other$ ', 'sh'),
    );
    const panes = await PaneSet.attach(new Tmux(tmux.env), tmux.first.id);
    const ended = [];
    let hasClosed = false;
    panes.onCommandEnd(({ command }) => ended.push(command));
    panes.onClose(() => {
      hasClosed = true;
    });
    await other.waitFor('other$');
    for (const line of ['echo there', ' echo hush', 'echo more']) await enterCommand(other, line, 'other$');
    await enterCommand(tmux.first, 'echo here');
    await expect.poll(() => ended).toEqual(['echo here']);
    expect(JSON.stringify(await panes.takeActivity())).not.toContain('there');
    expect(await panes.list()).toMatchObject([{ id: other.id, cwd: tmux.home, isAdded: false }]);

    await panes.add(other.id);
    const screen = 'other$ echo there\nthere\nother$ echo more\nmore\nother$';
    expect(await panes.takeActivity()).toEqual([{ pane: other.id, commands: [], screen }]);
    await enterCommand(tmux.first, 'echo dropped');
    await expect.poll(() => ended).toHaveLength(2);
    await panes.forget();
    expect(await panes.lastCommand()).toBeUndefined();
    await enterCommand(other, 'echo fresh', 'other$');
    await expect
      .poll(() => panes.takeActivity())
      .toEqual([{ pane: other.id, commands: [], screen: 'other$ echo fresh\nfresh\nother$' }]);

    await expect(panes.retarget('%99')).rejects.toThrow('tmux has no live pane %99');
    await panes.retarget(other.id);
    expect(await panes.place()).toMatchObject({ kind: 'hookless' });
    expect(tmux.first.format('#{pane_pipe}#{@panemate_pipe}')).toBe('0');
    expect(hasClosed).toBe(false);
    tmux.run('kill-pane', '-t', other.id);
    await expect.poll(() => hasClosed).toBe(true);
    await panes.detach();
  });
});
