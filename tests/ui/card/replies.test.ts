// One suite for both places where a card is asked: what is an answer, and what is a reply.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CardPrompt } from '../../../src/ui/one-shot/card-prompt.js';
import { paneWith, REQUEST } from '../pane/pane-with.js';
import { ALL_CHOICES, commandCard, handClock, look, pasted, typed } from '../samples.js';

const [ENTER, BACKSPACE, ESC] = ['\r', '\x7f', '\x1b'];
const LONG = 5000;

/** Each opens a card, lets `quiet` pass, and returns a function from keys to all that they led to. */
const SURFACES = {
  pane(card, { quiet = 300, bareLetters } = {}) {
    const { apply, press } = paneWith([REQUEST], [], {}, { ...look, bareLetters });
    apply({ type: 'proposal', card });
    press(quiet);
    return (...steps) =>
      press(...steps).map(([name, first, answer]) => (name === 'answer' ? answer.choice : { reply: first }));
  },
  'ask and fix'(card, { quiet = 300, bareLetters } = {}) {
    const prompt = new CardPrompt(card, { ...look, bareLetters });
    const results = [];
    const follow = (ending) => {
      if (ending && results.length === 0)
        results.push(ending.answer.choice, ...(ending.reply ? [{ reply: ending.reply }] : []));
    };
    const clock = handClock({ wakeAt: () => prompt.dialog.wakeAt, wake: (now) => follow(prompt.wake(now)) });
    prompt.render(80, 24);
    prompt.dialog.drawn(0);
    clock.pass(quiet);
    return (...steps) => {
      clock.play(steps, (key, now) => follow(prompt.press(key, now)));
      return results;
    };
  },
};

describe.each(Object.entries(SURFACES))('%s', (_, open) => {
  const change = (options) => open(commandCard('ls', { choices: ALL_CHOICES }), options);
  const danger = (options) => open(commandCard('rm -rf ~', { choices: ALL_CHOICES, risk: 'danger' }), options);

  test.each([
    'you picked the wrong file',
    'actually...',
    'no, the other one',
    'yes, but only in src',
    'yesterday’s log',
    'You picked the wrong file',
    'I meant b.txt',
    'i meant b.txt',
    'y not the other',
    'edit the other one',
    'stop',
    'use rg',
    'only the first',
    'ye',
    'yy',
    'n’importe',
    'y\u0301 so',
    'no 違う 😀',
  ])('“%s” arrives whole', (reply) => {
    for (const card of [change, danger]) {
      for (const keys of [typed(reply), typed(reply, 399), [reply], [pasted(reply)], [reply[0], 50, reply.slice(1)]]) {
        const press = card();
        expect(press(...keys, LONG)).toEqual([]);
        expect(press(ENTER)).toEqual(['decline', { reply }]);
      }
    }
  });

  test('any sentence arrives whole, at any pace that keeps its second key in time', () => {
    const sentences = fc.stringMatching(/^[yneiasuoY][yneso ,]{2,8}[x.]$/);
    const gaps = fc.array(fc.nat(2000), { minLength: 10, maxLength: 10 });
    const property = fc.property(sentences, fc.nat(399), gaps, (reply, firstGap, later) => {
      const keys = [...reply].flatMap((key, index) => [key, index === 0 ? firstGap : later[index]]);
      expect(change()(...keys, ENTER)).toEqual(['decline', { reply }]);
    });
    fc.assert(property, { seed: 3 });
  });

  test('a letter answers after 400 ms, and no sooner', () => {
    const press = change();
    expect(press('y', 399)).toEqual([]);
    expect(press(1)).toEqual(['approve']);
  });

  test.each([
    [[ENTER], 'approve'],
    [['y', ENTER], 'approve'],
    [['y\r'], 'approve'],
    [['Y', ENTER], 'approve'],
    [typed('yes\r'), 'approve'],
    [['Yes\r'], 'approve'],
    [typed('yes \r'), 'approve'],
    [[...typed('yex'), BACKSPACE, 's', ENTER], 'approve'],
    [['n', ENTER], 'decline'],
    [typed('NO\r'), 'decline'],
    [['no\r'], 'decline'],
    [['a', ENTER], 'allow_reads'],
    [['y', ESC, LONG], 'decline'],
    [[...typed('you'), ESC], 'decline'],
    [['y', BACKSPACE, 'n', 400], 'decline'],
    [[...typed('yo'), BACKSPACE, BACKSPACE, 300, 'y', 400], 'approve'],
    [[...typed('why'), '\t', ...typed('yes\r')], 'approve'],
  ])('%j answers %s', (keys, choice) => {
    expect(change()(...keys)).toEqual([choice]);
  });

  test.each([
    ['a capital', ['Y']],
    ['a letter and a space', ['y', 399, ' ']],
    ['a word with no Enter, which may go on', typed('yes')],
    ['a letter that was taken back', ['y', BACKSPACE]],
    ['a word cut back to a letter', [...typed('ye'), BACKSPACE]],
    ['a reply cut back to a letter', [...typed('you'), BACKSPACE, BACKSPACE]],
    ['Enter straight after a reply was rubbed out', [...typed('yo'), BACKSPACE, BACKSPACE, ENTER]],
    ['a letter and an arrow', ['y', '\x1b[D']],
    ['a letter and a paste', ['y', pasted('es'), LONG, ENTER]],
    ['a pasted yes', [pasted('yes'), LONG, ENTER]],
  ])('%s answers nothing', (_, keys) => {
    expect(change()(...keys, LONG)).toEqual([]);
  });

  test.each([[['y']], [['y\r']], [['yes\r']], [[ENTER]], [typed('yes\r', 299)]])(
    '%j typed ahead answers nothing',
    (keys) => {
      for (const card of [change, danger]) expect(card({ quiet: 299 })(...keys, LONG)).toEqual([]);
    },
  );

  test('a danger card takes only a yes that was typed at it', () => {
    expect(danger({ quiet: 0 })(...typed('yes'), LONG, ENTER)).toEqual([]);
    const press = danger();
    expect(press(ENTER, 'y', LONG, ENTER, ...typed('y \r'), LONG)).toEqual([]);
    expect(press(...typed('yes\r'))).toEqual(['approve']);
  });

  test('with bare letters off, only Enter answers', () => {
    const slow = change({ bareLetters: false });
    expect(slow(...typed('you\r', LONG))).toEqual(['decline', { reply: 'you' }]);
    expect(change({ bareLetters: false })(...typed('y\r', LONG))).toEqual(['approve']);
  });
});
