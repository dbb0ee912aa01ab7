import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { Failure } from '../../../src/core/failure.js';
import { activityRows } from '../../../src/ui/pane/activity.js';
import { Pane } from '../../../src/ui/pane/pane.js';
import { widthOf } from '../../../src/ui/text/columns.js';
import { CURSOR } from '../../../src/ui/text/exact-rows.js';
import { commandCard, keysOf, look, pasted, plain, recordingCopilot } from '../samples.js';

const REQUEST = { type: 'request', text: 'why' };
const RUNNING = { type: 'waiting', callId: 'c1', wait: 'running' };
const PROPOSAL = { type: 'proposal', card: commandCard('ls') };

function paneWith(events = [], commands = []) {
  const copilot = recordingCopilot();
  const quit = () => copilot.calls.push(['quit']);
  const host = { screen: { columns: 80, rows: 24 }, redraw() {}, repaint() {}, quit };
  const pane = new Pane(copilot, commands, look, host);
  const screen = (width = 80, height = 24) => {
    pane.view.transcript.rewind();
    const rows = [...pane.view.transcript.takeUnprinted(width), ...pane.liveRows(width, height)];
    return rows.join('\n').replace(CURSOR, '');
  };
  const apply = (...more) => {
    for (const event of more) pane.apply(event);
    return screen();
  };
  const press = (...chunks) => {
    for (const key of keysOf(...chunks)) pane.press(key);
    return copilot.calls;
  };
  apply(...events);
  pane.view.dialog?.keyboardIsQuiet();
  return { pane, screen, apply, press };
}

describe('keys', () => {
  const declined = ['answer', 'p1', { choice: 'decline' }];
  const approved = ['answer', 'p1', { choice: 'approve' }];

  test.each([
    ['a pasted text is one request', [], [pasted('a\rb'), '\r'], [['send', 'a\nb']]],
    ['an empty line is none', [], [' ', '\r'], []],
    ['Up recalls a request that came from outside', [REQUEST], ['\x1b[A', '\r'], [['send', 'why']]],
    ['Esc stops the model', [REQUEST], ['x', '\x1b'], [['stop']]],
    ['Esc declines a card', [REQUEST, PROPOSAL], ['\x1b'], [declined]],
    ['a request declines a card', [REQUEST, PROPOSAL], [...'try rg\r'], [declined, ['send', 'try rg']]],
    ['a request ends a wait', [REQUEST, RUNNING], ['so?\r'], [['stop'], ['send', 'so?']]],
    ['the rest of a needless yes is dropped', [REQUEST, PROPOSAL], [...'yes\r'], [approved]],
    ['Ctrl-O hands over', [REQUEST, RUNNING], ['\x0f'], [['handOver']]],
    ['Ctrl-C on a command never quits', [REQUEST, RUNNING], ['\x03', '\x03'], [['interrupt'], ['interrupt']]],
    ['Ctrl-C twice quits', [REQUEST], ['\x03', '\x03'], [['stop'], ['quit']]],
    ['but not with a key between', [], ['\x03', 'x', '\x03'], []],
    ['Ctrl-D quits only an empty editor', [], ['x', '\x04', '\x7f', '\x04'], [['quit']]],
    ['Shift+Tab goes to the next mode', [], ['\x1b[Z'], [['setMode', 'auto']]],
    ['/clear and /quit', [], ['/clear\r', '/quit\r'], [['clear'], ['quit']]],
  ])('%s', (_, events, chunks, calls) => {
    expect(paneWith(events).press(...chunks)).toEqual(calls);
  });

  test('a card that is drawn again needs its own pause', () => {
    const { apply, press } = paneWith([REQUEST, PROPOSAL]);
    press('y');
    apply(PROPOSAL);
    expect(press('y')).toEqual([approved]);
  });
});

describe('/commands', () => {
  const run = async (argument) => {
    if (argument === 'bad') throw new Failure('usage', 'No such mode.');
    return { text: `now ${argument}\x07` };
  };
  const commands = [{ name: 'mode', argumentHint: '[auto]', summary: 'Set the mode', run }];

  test('are completed, run and listed', async () => {
    const { press, screen } = paneWith([], commands);
    press('/', 'm');
    await expect.poll(screen).toMatch(/→ \/mode +Set the mode/);
    press('\t', 'auto\r', '/mode bad\r', '/help\r');
    await expect.poll(screen).toContain('now auto^G');
    expect(screen()).toContain('✗ No such mode.');
    expect(screen()).toMatch(/\/mode \[auto\] +Set the mode/);
  });

  test('a list that is behind the text does not replace it', async () => {
    const { press, screen } = paneWith();
    press('/');
    await nextTurn();
    expect(screen()).toContain('→ /help');
    expect(press('etc/hosts is broken\r')).toEqual([['send', '/etc/hosts is broken']]);
  });
});

describe('a turn', () => {
  test('tells its phases apart, and animates only while there is one', () => {
    const { pane, apply } = paneWith([REQUEST]);
    expect(apply({ type: 'phase', phase: 'loading' })).toMatch(/loading the model \d+s/);
    expect(apply({ type: 'phase', phase: 'reading' })).toMatch(/reading \d+s/);
    expect(apply({ type: 'thinking', text: 'hm' })).toMatch(/thinking \d+s/);
    expect(apply({ type: 'text', text: 'So' })).toMatch(/ So\n\n . writing \d+s/);
    expect(pane.isAnimated).toBe(true);
    apply({ type: 'reply_end', cut: false }, { type: 'done', reason: 'complete' });
    expect(pane.isAnimated).toBe(false);
  });

  test('folds thinking until Ctrl-T', () => {
    const { press, screen } = paneWith([REQUEST, { type: 'thinking', text: 'ponder' }, { type: 'text', text: 'So' }]);
    expect(screen()).not.toContain('ponder');
    press('\x14');
    expect(screen()).toContain('ponder');
  });

  test.each([
    [{ type: 'reply_end', cut: true }, true],
    [{ type: 'done', reason: 'error' }, true],
    [{ type: 'reply_end', cut: false }, false],
  ])('marks a reply that ends with %j: %s', (end, marked) => {
    expect(
      paneWith([REQUEST, { type: 'text', text: 'Half' }, end])
        .screen()
        .includes('cut off'),
    ).toBe(marked);
  });

  test('shows one checklist, which advances', () => {
    const plan = (...states) => ({ type: 'plan', steps: states.map((state) => ({ text: 'step', state })) });
    const { apply } = paneWith([REQUEST]);
    expect(apply(plan('current', 'pending'))).toContain('▸ 1. step\n ○ 2. step');
    const end = apply(plan('done', 'current'), { type: 'done', reason: 'complete' });
    expect(end.match(/. \d\. step/g)).toEqual(['✓ 1. step', '▸ 2. step']);
  });

  test('shows a request as queued until its turn', () => {
    const { press, screen, apply } = paneWith([REQUEST]);
    press('next\r');
    expect(screen()).toContain('queued: next');
    expect(apply({ type: 'done', reason: 'complete' }, { type: 'request', text: 'next' })).not.toContain('queued');
  });

  test('keeps an answered card without its keys', () => {
    const shown = paneWith([REQUEST, PROPOSAL]).apply({ type: 'answer', id: 'p1', choice: 'withdrawn' });
    expect(shown).toContain('$ ls');
    expect(shown).not.toContain('[y]');
  });

  test('says how long a command has run, or that it waits for the user', () => {
    const rows = (wait) =>
      activityRows({ label: 'running', since: 0, command: { wait } }, 75_000, 80, plain).join('\n');
    expect(rows('running')).toMatch(/running 1m 15s\n.*hand over.*interrupt.*keep waiting/);
    expect(rows('password')).toContain('The shell is waiting for you: type the password there.');
  });

  test('lays out finished text only once', () => {
    const { pane } = paneWith([REQUEST, { type: 'text', text: 'line\n'.repeat(500) }]);
    pane.apply({ type: 'text', text: 'last\n' });
    expect(pane.view.transcript.takeUnprinted(80)).toEqual([' last']);
    expect(pane.liveRows(80, 24).length).toBeLessThan(6);
  });
});

test.each([12, 24, 40, 80])('foreign text stays text and fits %i columns', (width) => {
  const text = '\x1b]0;x\x07\x9b\u202e\t日本語のテキスト and some more words to wrap';
  const { press, screen } = paneWith([
    { type: 'request', text },
    { type: 'thinking', text },
    { type: 'text', text },
    { type: 'reply_end', cut: true },
    { type: 'plan', steps: [{ text, state: 'current' }] },
    { type: 'proposal', card: commandCard(text, { choices: [] }) },
    { type: 'tool_result', status: 'ok', summary: text },
    { type: 'notice', message: text },
    { type: 'error', message: text },
  ]);
  press('\x14', '/help\r', pasted(text), '\r', pasted(text), '\u202e', '\x9b');
  for (const row of screen(width, 60).split('\n')) {
    expect(row).not.toMatch(/[\p{Cc}\p{Cf}]/u);
    expect(widthOf(row), row).toBeLessThanOrEqual(width);
  }
});
