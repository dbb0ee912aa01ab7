import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { widthOf } from '../../../src/text/columns.js';
import { CardDialog } from '../../../src/ui/card/card-dialog.js';
import { cardRows } from '../../../src/ui/card/card-view.js';
import { ALL_CHOICES, commandCard, handClock, listCard, look, pasted, sendCard } from '../samples.js';

const HARMLESS = ['decline', 'edit', 'insert'];
const SOME_KEYS = ['y', 'e', 's', 'a', 'u', 'n', 'i', '\r', '\t', ' ', '\x7f', 'yes\r', pasted('yes'), pasted('y\r')];
const PAUSE = 400;
const someKeys = (pool) => fc.array(fc.constantFrom(...pool), { maxLength: 12 });

function opened(card, { quiet = true, height = 20 } = {}) {
  const dialog = new CardDialog(card, look);
  const state = { editor: '', answers: [], dialog };
  const follow = (outcome) => outcome.answer && state.answers.push(outcome.answer);
  const clock = handClock({ wakeAt: () => dialog.wakeAt, wake: (now) => follow(dialog.wake(now)) });
  state.draw = (width = 60) => dialog.render(width, height, state.editor !== '').join('\n');
  state.press = (...steps) => {
    clock.play(steps, (key, now) => {
      const outcome = dialog.press(key, state.editor !== '', now);
      if (outcome.to === 'editor') state.editor += outcome.before + key.text;
      else follow(outcome);
    });
    return state;
  };
  state.draw();
  dialog.drawn(0);
  if (quiet) clock.pass(300);
  return state;
}

const approvals = ({ answers }) => answers.filter(({ choice }) => !HARMLESS.includes(choice));

test.each([
  ['y', 'approve'],
  ['\r', 'approve'],
  ['n', 'decline'],
  ['\x1b', 'decline'],
  ['i', 'insert'],
  ['a', 'allow_reads'],
  ['s', 'scratch'],
  ['u', 'approve_without_undo'],
  ['o', 'approve_alongside'],
])('%j answers %s', (key, choice) => {
  expect(opened(commandCard('ls', { choices: ALL_CHOICES })).press(key, PAUSE).answers).toEqual([{ choice }]);
});

test('a key that the card does not offer is text', () => {
  expect(opened(commandCard('ls')).press('a', 'n', 'y')).toMatchObject({ answers: [], editor: 'any' });
});

describe('lasting consent', () => {
  const card = sendCard('query', ['approve', 'decline', 'allow_conversation', 'allow_always']);

  test.each([
    ['c', 'allow_conversation', 'rest of the conversation?'],
    ['a', 'allow_always', 'for good?'],
  ])('%s asks, and Enter gives %s', (key, choice, question) => {
    const asked = opened(card);
    expect(asked.draw()).toMatch(/\[c\] this conversation\s+\[a\] always/);
    expect(asked.press(key, 9000).draw()).toContain(question);
    expect(asked.answers).toEqual([]);
    expect(asked.press('\r').answers).toEqual([{ choice }]);
  });

  test.each(['can you', 'ask me', 'any other', 'cycle', 'aye'])('is not given by typing “%s”', (sentence) => {
    expect(opened(card).press(...sentence, '\r')).toMatchObject({ answers: [], editor: sentence });
  });

  test('can be taken back for a single approval', () => {
    expect(opened(card).press('a', '\x7f', 'y', PAUSE).answers).toEqual([{ choice: 'approve' }]);
  });
});

test('after the keys were elsewhere, a card needs a new pause', () => {
  const card = opened(commandCard('ls'));
  card.dialog.lookedAway();
  expect(card.press('\r', 'y', '\t', 'y', PAUSE).answers).toEqual([]);
});

describe('typed-ahead and pasted text', () => {
  test('approves nothing before the keyboard has been quiet', () => {
    const property = fc.property(someKeys(SOME_KEYS), fc.constantFrom('change', 'danger'), (keys, risk) => {
      const card = opened(commandCard('ls', { risk, choices: ALL_CHOICES }), { quiet: false });
      expect(card.press(...keys, PAUSE).answers).toEqual([]);
    });
    fc.assert(property, { seed: 1 });
  });

  test('keeps the keys while the editor holds it, until Tab', () => {
    const card = opened(commandCard('ls'), { quiet: false }).press('w', 'h');
    expect(card.press(PAUSE, 'y', PAUSE)).toMatchObject({ answers: [], editor: 'why' });
    expect(card.press('\t', 'y', PAUSE).answers).toEqual([{ choice: 'approve' }]);
  });

  test('needs a new pause after the editor has been emptied', () => {
    const card = opened(commandCard('ls')).press('x');
    card.editor = '';
    expect(card.press('y', PAUSE).answers).toEqual([]);
  });

  test.each([pasted('y'), pasted('\r'), pasted('yes\r'), 'yes\rls\r', 'yarn build\r', '\ry', '\r\r', 'use rg'])(
    '%j in one piece is not an answer',
    (chunk) => {
      for (const risk of ['change', 'danger']) {
        expect(opened(commandCard('ls', { risk, choices: ALL_CHOICES })).press(chunk, PAUSE).answers).toEqual([]);
      }
    },
  );
});

describe('a danger card', () => {
  const danger = () => opened(commandCard('rm -rf ~', { risk: 'danger', choices: ALL_CHOICES }));

  test.each([
    [['y', 'e', 's', '\r'], 'approve'],
    [['yes\r'], 'approve'],
    [['y', 'e', '\x7f', 'e', 's', '\r'], 'approve'],
    [['s', PAUSE, 'yes', '\r'], 'scratch'],
    [['u\r', 'yes', '\r'], 'approve_without_undo'],
    [['u', PAUSE, 'u', PAUSE, 'yes', '\r'], 'approve'],
    [['y', 9000, 'e', 9000, 's', 9000, '\r'], 'approve'],
  ])('%j answers %s', (keys, choice) => {
    expect(danger().press(...keys).answers).toEqual([{ choice, typed: 'yes' }]);
  });

  test('is approved by no keys that lack the word', () => {
    const pool = [...SOME_KEYS.filter((key) => key !== 'e' && key !== 'yes\r'), PAUSE];
    const property = fc.property(someKeys(pool), (keys) => {
      expect(approvals(danger().press(...keys))).toEqual([]);
    });
    fc.assert(property, { seed: 2 });
  });

  test('gives a longer word back to the editor', () => {
    expect(danger().press(...'yesterday\r')).toMatchObject({ answers: [], editor: 'yesterday' });
  });
});

describe('editing', () => {
  test('starts at the end and keeps every other byte', () => {
    const command = '  cat <<-EOF\n\tone 日本語 \nEOF\n';
    const card = opened(commandCard(command)).press('e', PAUSE, '#', '😀', '\x1b[D', '\t', pasted('a\rb'), '\r');
    expect(card.answers).toEqual([{ choice: 'edit', text: `${command}#\ta\nb😀` }]);
  });

  test.each([
    [['\x17'], 'ls -l\ncat '],
    [['\x15', 'x'], 'ls -l\nx'],
    [['\x7f'], 'ls -l\ncat a'],
    [['\x1b[A', '\x05', 'a'], 'ls -la\ncat a👍🏽'],
    [['\x01', '\x1b[3~', '\n'], 'ls -l\n\nat a👍🏽'],
    [['\x1bb', '\x0b'], 'ls -l\ncat '],
  ])('%j gives %j', (keys, text) => {
    expect(opened(commandCard('ls -l\ncat a👍🏽')).press('e', PAUSE, ...keys, '\r').answers).toEqual([
      { choice: 'edit', text },
    ]);
  });

  test('Esc goes back to the card as it was', () => {
    const card = opened(commandCard('ls')).press('e', PAUSE, 'x', '\x1b');
    expect(card.answers).toEqual([]);
    expect(card.draw()).toMatch(/\$ ls\n \[y\] run/);
  });
});

describe('a command taller than the pane', () => {
  const lines = Array.from({ length: 30 }, (_, index) => `echo line-${index}.`);
  const tall = (risk = 'change') =>
    opened(commandCard(lines.join('\n'), { risk, choices: ALL_CHOICES }), { height: 9 });

  test('can be approved once every line has been drawn', () => {
    const card = tall();
    let seen = card.draw();
    while (!seen.includes('[y] run')) {
      expect(card.press('y', PAUSE, '\r', 'a\r', 's', PAUSE, 'u', PAUSE).answers).toEqual([]);
      const page = card.press(' ').draw();
      expect(page.split('\n').length).toBeLessThanOrEqual(9);
      seen += page;
    }
    for (const line of lines) expect(seen).toContain(line);
    expect(card.press('y', PAUSE).answers).toEqual([{ choice: 'approve' }]);
  });

  test('skips no page when keys outrun the screen', () => {
    const card = tall('danger').press(...' '.repeat(20));
    expect(card.draw()).not.toContain('line-29');
    expect(card.press('yes\r').answers).toEqual([]);
  });

  test('is not approved by a letter that came before its last page', () => {
    const card = opened(commandCard(lines.slice(0, 8).join('\n')), { height: 9 }).press(' ', 'y');
    expect(card.draw()).toContain('[y] run');
    expect(card.press(PAUSE).answers).toEqual([]);
  });

  test('cannot be approved in a pane too small to show it', () => {
    const card = opened(commandCard('ls'), { height: 2 });
    expect(card.draw()).toContain('Enlarge the pane');
    expect(card.press('y', PAUSE).answers).toEqual([]);
  });
});

test('v shows all of a text to be sent', () => {
  const proposal = { kind: 'send', destination: 'api.example.com', text: 'a\nb\nc\nd\ne\nlast' };
  const card = opened(commandCard('', { proposal }));
  expect(card.draw()).not.toContain('last');
  expect(card.press('v', PAUSE).draw()).toContain('last');
});

describe('a list of items', () => {
  const [UP, DOWN, RIGHT, LEFT, END, PAGE_DOWN] = ['A', 'B', 'C', 'D', 'F', '6~'].map((end) => `\x1b[${end}`);
  const names = (count) => Array.from({ length: count }, (_, index) => `file-${index}.txt`);

  test.each([
    [[], undefined],
    [
      [DOWN, DOWN, ' ', UP, UP, UP, ' '],
      [0, 2],
    ],
    [[' ', ' '], undefined],
    [[END, DOWN, ' '], [3]],
    [
      [LEFT, DOWN, ' '],
      [0, 2, 3],
    ],
    [[' ', RIGHT], undefined],
    [[` ${DOWN}${DOWN} `], [0, 2]],
  ])('%j leaves out %j', (keys, leftOut) => {
    const { answers } = opened(listCard(names(4))).press(...keys, '\r');
    expect(answers).toStrictEqual([leftOut ? { choice: 'approve', leftOut } : { choice: 'approve' }]);
  });

  test('scrolls through thousands, and can be approved from any of them', () => {
    const card = opened(listCard(names(50_000)), { height: 10 });
    expect(card.draw()).toMatch(/Undo `make`\n ▸ \[x\] file-0.txt\n.*1 of 50000\n \[y\] restore/s);
    expect(card.press(PAGE_DOWN).draw()).toContain('▸ [x] file-6.txt');
    expect(card.press(END, ' ').draw()).toMatch(/▸ \[ \] file-49999.txt\n +50000 of 50000 · 1 left out/);
    expect(card.press('\r').answers).toEqual([{ choice: 'approve', leftOut: [49_999] }]);
  });

  test('has its warnings read first in a low pane', () => {
    const card = opened(listCard(names(9), { warnings: ['One.', 'Two.', 'Three.', 'Last.'] }), { height: 8 });
    expect(card.press('\r').answers).toEqual([]);
    expect(card.press(PAGE_DOWN).draw()).toContain('Last.');
    expect(card.press('\r').answers).toEqual([{ choice: 'approve' }]);
  });

  test.each([24, 60])('shows any name as text, and keeps the current one in view at %i columns', (width) => {
    const items = ['a\n   [ ] b', '\x1b[2J\u202e\t', `${'日本語/'.repeat(9)}end`, 'x'.repeat(4000), 'last'];
    const card = opened(listCard(items), { height: 14 });
    for (const start of ['a^J', '^[[2J', '日本語', 'xxx', 'last']) {
      const rows = card.draw(width).split('\n');
      expect(rows.join('\n')).toContain(`▸ [x] ${start}`);
      expect(rows.length).toBeLessThanOrEqual(14);
      expect(rows.filter((row) => /[\p{Cc}\p{Cf}]/u.test(row) || widthOf(row) > width)).toEqual([]);
      card.press(DOWN);
    }
  });

  test('is kept short once answered, without what was left out', () => {
    const rows = cardRows(listCard(names(20)), 60, look, [0, 1]);
    expect([rows[2], rows.at(-1), rows.length]).toEqual(['   - file-2.txt', '   … 10 more · 2 left out', 11]);
  });
});

test('allowing a command takes Enter, and its keys take as few words as the width needs', () => {
  const card = commandCard('make', { choices: ['approve', 'decline', 'allow_conversation', 'allow_project'] });
  expect(opened(card).press('p', PAUSE).answers).toEqual([]);
  expect(opened(card).press('p', '\r').answers).toEqual([{ choice: 'allow_project' }]);
  const keysAt = (width) => new CardDialog(card, look).render(width, 10, false).slice(-1);
  expect(keysAt(80)).toEqual([' [y] run  [n] no  [c] allow in this conversation  [p] in this project']);
  expect(keysAt(30)).toEqual([' [y] run  [n] no  [c/p] allow']);
  expect(new CardDialog(card, look).render(28, 4, false).slice(-2)).toEqual([' $ make', ' [y] run  [n] no']);
});

test('a tall card leaves half of the pane to an answer, and is still paged', () => {
  const dialog = new CardDialog(commandCard('ls\n'.repeat(30)), look);
  expect(dialog.render(80, 10, false)).toHaveLength(10);
  dialog.makeRoom();
  expect(dialog.render(80, 10, false)).toHaveLength(5);
  expect(dialog.render(30, 8, false).join('\n')).toMatch(/\$ ls.*\[space\] more/s);
});
