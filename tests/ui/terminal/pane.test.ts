import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { missing } from '../../support/programs.js';
import { commandCard, sendCard } from '../samples.js';
import { LINE_EDITOR, startSurface } from './surface.js';

const REQUEST = { type: 'request', text: 'why' };
const ENDING = [
  { type: 'reply_end', cut: false },
  { type: 'done', reason: 'complete' },
];
const proposing = (card) => [REQUEST, { type: 'proposal', card }];
const count = (text, part) => text.split(part).length - 1;

describe.skipIf(missing('tmux'))('the pane in tmux', () => {
  test('shows everything once across resizes, keeps no timer when idle, and leaves the terminal as it was', async () => {
    const pane = await startSurface('pane');
    pane.emit(REQUEST, {
      type: 'text',
      text: `${'A line of the reply that is wider than forty columns.\n'.repeat(30)}End`,
    });
    pane.type('half typed');
    for (const columns of [40, 200, 80]) {
      pane.resize(columns);
      await pane.waitFor(new RegExp(`\n─{${columns}}\n › half typed`));
      const parts = ['A line', 'End', 'half typed', 'tiny:1b'];
      await expect.poll(() => parts.map((part) => count(pane.history(), part))).toEqual([30, 1, 1, 1]);
    }
    pane.emit(...ENDING);
    await expect.poll(pane.screen).not.toContain('writing');
    pane.emit('timers');
    await expect.poll(() => pane.reported('timers')).toEqual([[[]]]);
    pane.emit('leave');
    await pane.waitFor(/End\nrestored/);
  });

  test('takes type-ahead as text, and a key after the pause as the answer', async () => {
    const pane = await startSurface('pane');
    pane.type('y');
    await pane.waitFor('› y');
    pane.emit(...proposing(commandCard('ls')));
    await pane.waitFor('[y] run');
    pane.type('y');
    await pane.waitFor('› yy');
    expect(pane.reported('answer')).toEqual([]);
    pane.press('C-u');
    await pane.cardIsReady();
    pane.type('y');
    await expect.poll(() => pane.reported('answer')).toEqual([['p1', { choice: 'approve' }]]);
  });

  test('offers to run a long command only when its end has been shown', async () => {
    const pane = await startSurface('pane', { columns: 40, rows: 14 });
    pane.emit(...proposing(commandCard(`${'echo one\n'.repeat(11)}rm last`)));
    await pane.cardIsReady();
    expect(pane.screen()).not.toMatch(/\[y\]|rm last/);
    pane.press('Enter');
    pane.press('Space');
    await expect.poll(pane.screen).toMatch(/rm last\n \[y\] run/);
    expect(pane.reported('answer')).toEqual([]);
  });

  test('lets no reply set the title or the clipboard', async () => {
    const pane = await startSurface('pane', { config: 'set -g set-clipboard on' });
    const title = pane.format('#{pane_title}');
    const pieces = [...'\x1b]52;c;aGk=\x07\x1b]2;mine\x07ok'].map((text) => ({ type: 'text', text }));
    pane.emit(REQUEST, ...pieces, ...ENDING);
    await pane.waitFor('^[]52;c;aGk=^G^[]2;mine^Gok');
    expect([pane.format('#{pane_title}'), pane.tmux.run('list-buffers')]).toEqual([title, '']);
  });

  test('shows intent on opening, on focus and on typing', async () => {
    const pane = await startSurface('pane');
    const intents = () => pane.reported('showIntent').length;
    await expect.poll(intents).toBe(1);
    pane.type('\x1b[O\x1b[I');
    await expect.poll(intents).toBe(2);
    pane.enter('hi');
    await expect.poll(() => pane.reported('send')).toEqual([['hi']]);
    expect(intents()).toBe(4);
    pane.enter('/help');
    await pane.waitFor('twice to quit');
    expect(intents()).toBe(4);
  });

  test.each([
    [{}, '\x1b[36m'],
    [{ THEME: 'light' }, '\x1b[38;5;25m'],
    [{ THEME: 'dark' }, '\x1b[38;5;80m'],
    [{ THEME: 'dark', NO_COLOR: '1' }, undefined],
  ])('with %j the prompt has the colour %j', async (env, colour) => {
    const { tmux } = await startSurface('pane', { env });
    const painted = tmux.run('capture-pane', '-pe');
    expect(painted.includes(colour ?? '\x1b')).toBe(colour !== undefined);
  });

  describe('$EDITOR', () => {
    test.each([[['C-g']], [['C-x', 'C-e']]])(
      'writes a request after %j, and has the screen to itself',
      async (keys) => {
        const pane = await startSurface('pane', LINE_EDITOR);
        pane.type('draft');
        pane.press(...keys);
        await pane.waitFor('editing <draft>');
        pane.emit({ type: 'notice', message: 'meanwhile' });
        pane.enter('final');
        await pane.waitFor(/meanwhile[\s─]+› final/);
        pane.press('Enter');
        await expect.poll(() => pane.reported('send')).toEqual([['final']]);
        expect(readdirSync(pane.tmux.home).filter((name) => name.startsWith('panemate-'))).toEqual([]);
      },
    );

    test('edits a long text to send', async () => {
      const pane = await startSurface('pane', LINE_EDITOR);
      pane.emit(...proposing(sendCard('line\n'.repeat(9))));
      await pane.cardIsReady();
      pane.enter('e');
      await pane.waitFor('editing <line');
      pane.enter('less');
      await expect.poll(() => pane.reported('answer')).toEqual([['p1', { choice: 'edit', text: 'less\n' }]]);
    });

    test('opens a command’s file, whatever its name', async () => {
      const name = '-a $(b) "c"';
      const pane = await startSurface('pane', { ...LINE_EDITOR, files: { ...LINE_EDITOR.files, [name]: 'old' } });
      pane.enter(`/edit ${name}`);
      await pane.waitFor('editing <old>');
      pane.enter('new');
      await pane.waitFor('saved');
      expect(readFileSync(join(pane.tmux.home, name), 'utf8')).toBe('new\n');
    });

    test('gets Ctrl-C, and ends with the pane', async () => {
      const editor = 'trap "echo caught" INT; trap "echo ended; exit" TERM; echo editing; while :; do sleep 0.1; done';
      const pane = await startSurface('pane', { files: { editor }, env: { EDITOR: 'sh ~/editor' } });
      pane.press('C-g');
      await pane.waitFor('editing');
      pane.press('C-c');
      await pane.waitFor('caught');
      expect(pane.screen()).not.toMatch(/tiny:1b|restored/);
      pane.emit('leave');
      await pane.waitFor('ended');
    });

    test('that is missing leaves the text as it was', async () => {
      const pane = await startSurface('pane', { env: { VISUAL: 'no-such-editor', EDITOR: 'true' } });
      pane.type('draft\x07');
      await pane.waitFor(/`no-such-editor` was not found.*› draft/s);
    });
  });
});
