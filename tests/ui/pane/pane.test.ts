import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { Failure } from '../../../src/core/failure.js';
import { widthOf } from '../../../src/text/columns.js';
import { activityRows } from '../../../src/ui/pane/activity.js';
import { commandCard, pasted, plain } from '../samples.js';
import { PROPOSAL, paneWith, REQUEST, RUNNING } from './pane-with.js';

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
    ['the rest of a slow yes is dropped', [REQUEST, PROPOSAL], ['y', 500, ...'es\r'], [approved]],
    ['and of a slow no', [REQUEST, PROPOSAL], ['n', 500, ...'o\r'], [declined]],
    ['a key of the pane’s own cancels a letter', [REQUEST, PROPOSAL], ['y', '\x0c', 900], []],
    ['Ctrl-C takes a letter back', [REQUEST, PROPOSAL], ['y', '\x03', 900, 'n\r'], [declined]],
    ['a recalled yes is no answer', [{ ...REQUEST, text: 'yes' }, PROPOSAL], ['\x1b[A', 900, '\r'], []],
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

  test.each([['/quit\r'], ['\x04']])('%j is held once while a task runs, and again after other work', (keys) => {
    const { session, press, screen } = paneWith();
    const snapshot = session.snapshot();
    session.snapshot = () => ({ ...snapshot, status: { ...snapshot.status, tasks: [{ id: 2, state: 'working' }] } });
    expect(press(keys)).toEqual([]);
    expect(screen()).toContain('Task 2 is not done. Quit again to end it');
    expect(press('hello\r', keys)).toEqual([['send', 'hello']]);
    expect(press(keys).at(-1)).toEqual(['quit']);
  });

  test('an approved card stays in view, and gives way to itself when nothing ran', () => {
    const { apply, press, screen } = paneWith([REQUEST, PROPOSAL]);
    const copies = (text) => text.split('$ ls').length - 1;
    press('y\r');
    expect(copies(screen())).toBe(1);
    expect(copies(apply({ type: 'proposal', card: { ...PROPOSAL.card, id: 'p2' } }))).toBe(1);
    press(300, 'y\r');
    expect(copies(apply(RUNNING, { type: 'done', reason: 'complete' }))).toBe(1);
  });

  test('a card that is drawn again needs its own pause', () => {
    const { apply, press } = paneWith([REQUEST, PROPOSAL]);
    press('y\r');
    apply(PROPOSAL);
    expect(press('y', 900, '\r')).toEqual([approved]);
  });

  test.each(['withdrawn', 'unanswered'])('a letter that waits goes with its card, when that is %s', (choice) => {
    const { apply, press, screen } = paneWith([REQUEST, PROPOSAL]);
    press('y', 350);
    expect(screen()).toContain('› y');
    apply({ type: 'answer', id: 'p1', choice }, { type: 'proposal', card: commandCard('rm a', { id: 'p2' }) });
    expect(press('\r', 900)).toEqual([]);
    expect(screen()).toMatch(/\$ rm a\n \[y\].*\n─+\n › +waiting for your answer/);
  });

  test('a /command runs at once, and leaves the card open', async () => {
    const commands = [{ name: 'undo', summary: '', run: async () => ({ text: 'It ran.' }) }];
    const { press, screen } = paneWith([REQUEST, PROPOSAL], commands);
    expect(press(...'/undo\r/udno\r')).toEqual([]);
    await expect.poll(screen).toMatch(/Did you mean \/undo.*It ran.*\[y\] run/s);
    expect(press(300, 'y\r')).toEqual([approved]);
  });

  test.each(['/etc/hosts is the file', '/tmp', '/storage instead'])('“%s” is a reply to a card', (reply) => {
    expect(paneWith([REQUEST, PROPOSAL]).press(...reply, '\r')).toEqual([declined, ['send', reply]]);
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

describe('a hint', () => {
  const HINT = { type: 'hint', text: 'make failed', request: 'why did make fail' };

  test('takes no typed key, and sends its request on Ctrl-O', () => {
    const { press, screen, pane } = paneWith([HINT]);
    expect(press('y', '?')).toEqual([]);
    expect(screen()).toContain(' ✗ make failed  [ctrl-o] why?');
    expect(pane.isAnimated).toBe(false);
    expect(press('\x0f', '\x0f')).toEqual([['send', 'why did make fail']]);
    expect(screen()).toContain('› y?');
  });

  test.each([[[{ type: 'hint' }]], [[REQUEST, { type: 'done', reason: 'complete' }]]])('goes after %j', (events) => {
    const { press, screen } = paneWith([HINT, ...events]);
    expect(screen()).not.toContain('make failed');
    expect(press('\x0f')).toEqual([]);
  });

  test.each([12, 24, 40])('is one safe line at %i columns, with its key', (width) => {
    const rows = paneWith([{ ...HINT, text: '\x1b[2J\n'.repeat(40) }]).pane.view.liveRows(
      width,
      20,
      false,
      undefined,
      0,
    );
    expect(rows).toEqual(['', expect.stringMatching(/^\P{Cc}*\[ctrl-o\]\P{Cc}*$/u)]);
    expect(widthOf(rows[1])).toBeLessThanOrEqual(width);
  });
});

test('advice never hides where the conversation is sent', () => {
  const { session, press, screen } = paneWith();
  session.conversation.status.sendsTo = ['api.example.com'];
  press('\x03');
  expect(screen()).toMatch(/ctrl-c again.*\n.*sends to api.example.com/);
});

describe('a turn', () => {
  test('tells its phases apart, and animates only while there is one', () => {
    const { pane, apply } = paneWith([REQUEST]);
    expect(apply({ type: 'phase', phase: 'loading' })).toMatch(/loading the model \d+s/);
    expect(apply({ type: 'phase', phase: 'reading' })).toMatch(/reading \d+s/);
    expect(apply({ type: 'phase', phase: 'busy' })).toMatch(/the server is busy \d+s/);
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
    expect(paneWith([REQUEST, plan('done', 'done'), { type: 'done', reason: 'complete' }]).screen()).not.toContain(
      'step',
    );
    expect(paneWith([REQUEST, plan('done', 'current', 'pending'), PROPOSAL]).screen(80, 9)).toContain(
      'step 2 of 3: step',
    );
  });

  test('shows a request as queued until its turn', () => {
    const { press, screen, apply } = paneWith([REQUEST]);
    press('next\r');
    expect(screen()).toContain('queued: next');
    expect(apply({ type: 'done', reason: 'complete' }, { type: 'request', text: 'next' })).not.toContain('queued');
  });

  test('marks a cloud reply and counts its tokens, and no other', () => {
    const end = { type: 'reply_end', cut: false, tokens: { prompt: 120, reply: 8 } };
    const { apply } = paneWith([REQUEST, { type: 'reply_from', source: 'big' }]);
    expect(apply({ type: 'text', text: 'Far' })).toContain(' cloud · big\n ┃ Far');
    expect(apply(end, { type: 'text', text: 'Near' }, end)).toMatch(
      / 120 tokens sent · 8 received · \/escalate follows up\n\n Near\n\n/,
    );
  });

  test('counts down to a retry, until the model is heard from', () => {
    const retry = { message: 'It is busy.', at: 7000 };
    const at = (now) => activityRows({ retry }, now, 80, plain).join('\n');
    expect(at(100)).toMatch(/It is busy.\n . trying again in 7s/);
    expect(at(6500)).toMatch(/trying again in 1s/);
    expect(at(9000)).toMatch(/trying again 2s/);
    const { apply } = paneWith([REQUEST]);
    expect(apply({ type: 'countdown', message: 'It is busy.', untilMs: Date.now() + 630_000 })).toMatch(/in 10m/);
    expect(apply({ type: 'text', text: 'So' })).not.toContain('busy');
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
    { type: 'reply_from', source: text },
    { type: 'thinking', text },
    { type: 'text', text },
    { type: 'reply_end', cut: true },
    { type: 'plan', steps: [{ text, state: 'current' }] },
    { type: 'proposal', card: commandCard(text, { choices: [] }) },
    { type: 'tool_result', status: 'ok', summary: text },
    { type: 'notice', message: text },
    { type: 'error', message: text },
    { type: 'countdown', message: text, untilMs: Date.now() + 90_000 },
  ]);
  press('\x14', '/help\r', pasted(text), '\r', pasted(text), '\u202e', '\x9b');
  for (const row of screen(width, 60).split('\n')) {
    expect(row).not.toMatch(/[\p{Cc}\p{Cf}]/u);
    expect(widthOf(row), row).toBeLessThanOrEqual(width);
  }
});

test('a yes that Ctrl-R brought back approves nothing', () => {
  const history = { earlier: () => ['yes'], keep() {} };
  const { press, screen } = paneWith([REQUEST, PROPOSAL], [], { history });
  press('\x12', 'ye', 500, '\r');
  screen();
  expect(press(500, '\r')).toEqual([]);
});

test('a list fits a low pane, scrolls, and gives way to the next /command', async () => {
  const options = Array.from({ length: 30 }, (_, n) => ({ label: `row ${n}`, value: `${n}` }));
  const picked = [];
  const run = async (_, { pick }) => void picked.push(await pick('Which?', options));
  const { press, screen } = paneWith([], [{ name: 'choose', summary: '', run }]);
  press('/choose \r', '\x1b[B'.repeat(12));
  expect(screen(80, 8).split('Which?')[1]).toMatch(/13 of 30.*\n +row 9\n.*\n.*\n ▸ row 12\n › \n.*$/);
  press('/choose \r', '2', '\x1b[B', '\r');
  await expect.poll(() => picked).toEqual([undefined, '12']);
});
