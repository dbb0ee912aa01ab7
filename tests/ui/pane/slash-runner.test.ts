import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { pasted } from '../samples.js';
import { PROPOSAL, paneWith, REQUEST } from './pane-with.js';

test('a command that takes no argument does nothing when it is given one', () => {
  const { press, screen } = paneWith();
  expect(press('/clear the build folder\r')).toEqual([]);
  expect(screen()).toContain('/clear takes nothing after it');
});

describe('a hidden prompt', () => {
  function asking(events = []) {
    const secrets = [];
    const run = async (_, ui) => void secrets.push(await ui.askHidden('API key'));
    const pane = paneWith(events, [{ name: 'key', summary: '', run }]);
    pane.press('/key\r');
    return { ...pane, secrets };
  }

  test('shows nothing, and leaves nothing in history', async () => {
    const { press, screen, secrets, pane } = asking();
    press('old', '\x15', pasted(' s3cr'), 'x', '\x7f', pasted('et\n'));
    expect(screen()).toContain('API key');
    expect(screen()).not.toContain('s3cr');
    expect(pane.isAnimated).toBe(false);
    press('\r');
    await expect.poll(() => secrets).toEqual(['s3cret']);
    expect(press('\x1b[A')).toEqual([]);
    expect(screen()).not.toContain('s3cr');
  });

  test.each([[['abc', '\x1b']], [['abc', '\x03']], [['\r']]])('gives nothing after %j', async (keys) => {
    const { press, secrets } = asking();
    press(...keys);
    await expect.poll(() => secrets).toEqual([undefined]);
  });

  test('keeps its keys from a card that opens meanwhile', () => {
    const { apply, press } = asking([REQUEST]);
    apply(PROPOSAL);
    expect(press(300, 'y', 900, '\r', '\r')).toEqual([]);
  });
});

test('a slow command shows its progress, and Esc aborts it', async () => {
  const run = (_, { signal }) => once(signal, 'abort').then(() => signal.throwIfAborted());
  const { apply, press, screen, pane } = paneWith([], [{ name: 'slow', summary: '', run }]);
  press('/slow\r');
  expect(screen()).toMatch(/\/slow \d+s · esc stops/);
  expect(apply({ type: 'countdown', message: 'It is busy.', untilMs: Date.now() + 60_000 })).toContain('trying again');
  press('\x1b');
  await expect.poll(screen).toContain('■ stopped');
  expect(pane.isAnimated).toBe(false);
});

describe('/copy', () => {
  const copy = async (text) => `<${text}>`;
  const reply = (text) => [
    { type: 'text', text },
    { type: 'reply_end', cut: false },
  ];
  const turn = [...reply('Old'), ...reply('Use `ls`\x1b\n'), ...reply('\n'), PROPOSAL, { type: 'answer', id: 'p1' }];

  test.each([
    ['/copy\r', 'Copied the last answer to <Use `ls`^[>.'],
    ['/copy command\r', 'Copied the last command to <ls>.'],
    ['/copy all\r', 'Cannot copy “all”.'],
    ['/clear\r/copy\r', 'There is no answer to copy yet.'],
  ])('%j', async (typed, shown) => {
    const { press, screen } = paneWith(turn, [], { copy });
    press(typed);
    await expect.poll(screen).toContain(shown);
  });
});
