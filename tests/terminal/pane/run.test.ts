import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Widget } from '../../../src/terminal/pane/hooks/widget.js';
import { missing, SHELLS } from '../../support/programs.js';
import { enterCommand, PROMPT } from '../../support/shells.js';
import { attached, finished, lastLine } from './attached.js';

const LONG = 'abcdefghi '.repeat(2000);
const INTACT = [
  ['echo one\necho two\nfalse', 'one\ntwo\n', 1],
  ['echo "hi!there" !! !$HOME | cut -c-13', 'hi!there !! !\n'],
  ['find . -maxdepth 0 -exec echo found {} \\;', 'found .\n'],
  ["echo kept # it's a comment", 'kept\n'],
  ["printf '%s\\n' 'a\tb' 'žluť 日本語 🎉'", 'a\tb\nžluť 日本語 🎉\n'],
  ["printf 'no newline'", 'no newline'],
  ['echo jj', 'jj\n'],
  [`printf %s '${LONG}' | wc -c | tr -d ' '`, '20000\n'],
];
const VI = {
  bash: `set -o vi; bind -m vi-insert '"jj": vi-movement-mode'`,
  zsh: 'bindkey -v; bindkey -M viins jj vi-cmd-mode',
  fish: 'fish_vi_key_bindings; function fish_mode_prompt; end; bind -M insert -m default jj backward-char repaint-mode',
};

describe.skipIf(missing('tmux', ...SHELLS)).each(SHELLS)('a command in %s', (program) => {
  test('arrives intact', async () => {
    const { run, pane } = await attached(program);
    for (const [command, output, code] of INTACT) expect(await run(command)).toMatchObject(finished(output, code));
    expect(await run('echo one\necho two')).toMatchObject(finished('one\ntwo\n'));
    expect(pane.history()).not.toMatch(/error/i);
    expect(await run('sleep 0 &')).toMatchObject({ state: 'finished', exitCode: 0 });
    expect(await run('-dash')).toMatchObject({ exitCode: 127, output: expect.stringContaining('-dash') });
    if (program !== 'fish') {
      expect((await run("cat <<'END'\n\tone\t$two!\nEND")).output).toContain('\tone\t$two!\n');
    }
  });

  test('changes the real shell, and enters its history', async () => {
    const { run, shell, pane, home } = await attached(program, { files: { 'a;b %25/x': '' } });
    await run(`cd 'a;b %25'; export GREETING='hello\nthere'; alias hi='echo hi'`);
    expect(await shell.place()).toMatchObject({ kind: 'hooked', program, remote: false, cwd: `${home}/a;b %25` });
    const facts = await shell.facts();
    expect(facts.environment).toMatchObject({ GREETING: 'hello\nthere', HOME: home, PATH: process.env.PATH });
    expect(program === 'fish' ? facts.functions.has('hi') : facts.aliases.get('hi') === 'echo hi').toBe(true);
    expect(facts.functions).toContain('fix');

    await run('echo "once!more" >> log');
    await expect.poll(() => lastLine(pane)).toBe(PROMPT);
    pane.press('Up');
    await expect.poll(() => lastLine(pane)).toBe(`${PROMPT} echo "once!more" >> log`);
    expect(readFileSync(join(home, 'a;b %25/log'), 'utf8')).toBe('once!more\n');
    expect(pane.history()).not.toContain('^X');
  });

  test('gives a half-typed line back, with its cursor', async () => {
    const { run, pane } = await attached(program);
    pane.type('echo hé-typed');
    pane.press('Left', 'Left', 'Left', 'Left', 'Left');
    await pane.waitFor('hé-typed');
    expect(await run('echo first')).toMatchObject(finished('first\n'));
    expect(await run('echo second')).toMatchObject(finished('second\n'));
    await expect.poll(() => lastLine(pane)).toBe(`${PROMPT} echo hé-typed`);
    pane.enter('+');
    await pane.waitFor(/^hé-\+typed/m);
  });

  test('gives the line back before the keys that were typed meanwhile, even Enter', async () => {
    const { start, pane, home } = await attached(program, { files: { 'build/keep.o': '', 'keep.o': '' } });
    const asked = vi.spyOn(Widget.prototype, 'ask');
    onTestFinished(() => asked.mockRestore());
    for (const [half, rest] of [
      ['echo hé', 'llo'],
      ['; cd build && ', 'rm -f keep.o\r'],
    ]) {
      pane.type(half);
      await pane.waitFor(half.trim());
      const running = await start(`sh -c 'printf "<%s>" busy; until rm free 2>/dev/null; do sleep 0.02; done'`);
      await expect.poll(() => lastLine(pane)).toBe('<busy>');
      pane.type(rest);
      await pane.waitFor(`<busy>${rest.trim()}`);
      writeFileSync(join(home, 'free'), '');
      await running.outcome;
      await pane.waitFor(`${PROMPT} echo héllo`);
    }
    await expect.poll(() => existsSync(join(home, 'build/keep.o'))).toBe(false);
    expect(existsSync(join(home, 'keep.o'))).toBe(true);
    // A key to put the line back would come behind that Enter, and reach the user's command.
    expect(asked.mock.calls.map(([, { action }]) => action)).toEqual(['run', 'run']);
  });

  test('gives the line back after a command that used the line editor, or left a row open', async () => {
    const { start, run, pane } = await attached(program);
    pane.type('echo half');
    await pane.waitFor('half');
    const asking = await start(
      { bash: 'read -ep "Name? "', zsh: 'vared -cp "Name? " a', fish: 'read -P "Name? " a' }[program],
    );
    await pane.waitFor(/^Name\? ?$/m);
    pane.enter('me');
    await asking.outcome;
    await pane.waitFor(/^Name\? me *$/m);
    await run('printf %s%s op en');
    await expect.poll(() => lastLine(pane)).toMatch(/ready\$ echo half$/);
    await pane.waitFor(/^open/m);
  });

  test('gives the line back after Ctrl-C, with the terminal as it was', async () => {
    const { start, shell, pane } = await attached(program);
    await shell.facts();
    pane.type('echo half');
    await pane.waitFor('half');
    const builtin = `echo bu''sy; ${program === 'fish' ? 'while true; end' : 'read line'}`;
    for (const command of [`sh -c 'echo bu""sy; exec sleep 600'`, builtin]) {
      const running = await start(command);
      await expect.poll(() => lastLine(pane)).toBe('busy');
      running.interrupt();
      await running.outcome;
      await expect.poll(() => lastLine(pane)).toBe(`${PROMPT} echo half`);
    }
  });

  test('arrives after a stray Escape', async () => {
    const { run, pane } = await attached(program);
    pane.type('echo half');
    await pane.waitFor('half');
    pane.press('Escape');
    expect(await run('echo first')).toMatchObject(finished('first\n'));
    await expect.poll(() => lastLine(pane)).toBe(`${PROMPT} echo half`);
  });

  test('arrives in both vi modes, with jj bound', async () => {
    const { run, pane } = await attached(program, { rcAfter: VI[program] });
    expect(await run('echo jj insert')).toMatchObject(finished('jj insert\n'));
    pane.type('echo halfjj');
    await expect.poll(() => pane.format('#{cursor_x}')).toBe(String(`${PROMPT} echo hal`.length));
    expect(await run('echo jj command')).toMatchObject(finished('jj command\n'));
    await expect.poll(() => lastLine(pane)).toBe(`${PROMPT} echo half`);
  });

  test('passes copy mode and an open search, and reaches no synchronized pane', async () => {
    const { run, pane, tmux } = await attached(program);
    await enterCommand(pane, 'echo earlier');
    pane.press('C-r');
    await pane.waitFor(/search/i);
    const other = tmux.pane(tmux.run('split-window', '-dPF', '#{pane_id}', 'cat', '-v'));
    tmux.run('set-option', '-w', 'synchronize-panes', 'on');
    tmux.run('copy-mode', '-t', pane.id);
    expect(await run('echo a\necho b')).toEqual({ ...finished('a\nb\n'), durationMs: expect.any(Number) });
    expect(pane.format('#{pane_in_mode}')).toBe('1');
    expect(other.screen().trim()).toBe('');
    expect(tmux.run('list-buffers')).toBe('');
  });

  test('does not start when it is unfinished or malformed, and leaves the prompt usable', async () => {
    const { run, pane } = await attached(program);
    pane.type('half');
    const open = program === 'fish' ? ['if true'] : ['cat <<END\ntext', 'if true; then'];
    for (const command of ['echo "open', 'echo )', 'touch early\necho "open', 'echo a |', 'echo a \\', ...open]) {
      expect(await run(command), command).toMatchObject({ state: 'did_not_start' });
    }
    expect(await run('echo a\x1b[201~\rtouch early')).toMatchObject({ reason: expect.stringContaining('U+001B') });
    expect(await run('test -e early')).toMatchObject(finished('', 1));
    await expect.poll(() => lastLine(pane)).toBe(`${PROMPT} half`);
  });

  test('can be inserted unrun, and the earlier line comes back after it', async () => {
    const { shell, pane, commands } = await attached(program);
    pane.type('echo mine');
    await pane.waitFor('mine');
    expect(await shell.insert('echo offered', await shell.place())).toBeUndefined();
    await expect.poll(() => lastLine(pane)).toBe(`${PROMPT} echo offered`);
    expect(await commands()).toEqual([]);
    pane.enter('-too');
    await pane.waitFor(/^offered-too/m);
    await expect.poll(() => lastLine(pane)).toBe(`${PROMPT} echo mine`);
  });
});
