import { setImmediate as settled } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { commandCard } from '../samples.js';
import { PROPOSAL, paneWith, REQUEST } from './pane-with.js';

const CTRL_S = '\x13';

function paneWithVoice(events = [], hush = () => false) {
  const takes = [];
  const listen = (controls) => new Promise((resolve, reject) => takes.push({ ...controls, resolve, reject }));
  const pane = paneWith(events, [], { voice: { listen, hush } });
  async function hear(words) {
    takes.at(-1).onRecorded();
    if (words instanceof Error) takes.at(-1).reject(words);
    else takes.at(-1).resolve(words);
    await settled();
    return pane.screen();
  }
  return { ...pane, takes, hear };
}

test('the words land at the cursor, and only a later Enter sends them', async () => {
  const { press, screen, hear, takes } = paneWithVoice();
  press('in src', CTRL_S);
  expect(screen()).toContain('● microphone on');
  expect(screen(20)).toContain('● mic on');
  expect(press('\r', '\r')).toEqual([]);
  expect(takes[0].finish.aborted).toBe(true);
  expect(await hear('count the lines')).not.toContain('●');
  expect(press(1000)).toEqual([]);
  expect(press('\r')).toEqual([['send', 'in src count the lines']]);
});

test.each(['\x1b', '\x03'])('%j drops the recording, and leaves the text and the card', async (key) => {
  const { press, hear, takes } = paneWithVoice([REQUEST, PROPOSAL]);
  expect(press('keep', CTRL_S, key)).toEqual([]);
  expect(takes[0].cancel.aborted).toBe(true);
  expect(await hear('late words')).toMatch(/› keep\s*\n/);
});

test.each(['yes', 'Yes.', 'y', 'No!', 'YES'])('a spoken %j answers no card', async (words) => {
  const { press, hear } = paneWithVoice([REQUEST, PROPOSAL]);
  press(CTRL_S, 1000, CTRL_S);
  expect(await hear(words)).toContain('speech cannot answer');
  expect(press(1000, '\r', '\r')).toEqual([]);
});

test('nor one that opens later, though typing still does', async () => {
  const { press, hear, apply, screen } = paneWithVoice([REQUEST]);
  press(CTRL_S, CTRL_S);
  await hear('yes');
  apply({ type: 'proposal', card: commandCard('rm -r x', { risk: 'danger' }) });
  expect(press(1000, '\r')).toEqual([]);
  expect(screen()).toContain('Speech never answers a card');
  expect(press(1000, 'y', 'e', 's', '\r')).toEqual([['answer', 'p1', { choice: 'approve', typed: 'yes' }]]);
});

test('no key reaches a card while the microphone is on', () => {
  const { press, screen } = paneWithVoice([REQUEST, PROPOSAL]);
  for (const key of [CTRL_S, '\r', '\r', 'y', '\r']) {
    expect(press(key, 1000)).toEqual([]);
    screen();
  }
});

test.each(['run it', new Error('No speech was heard.')])(
  'the Enter meant for a recording that ended by itself does nothing: %s',
  async (result) => {
    const { press, hear } = paneWithVoice([REQUEST, PROPOSAL]);
    press(CTRL_S);
    expect(await hear(result)).toContain(result.message ?? result);
    expect(press(1000, '\r')).toEqual([]);
  },
);

test('Ctrl-C stops the reading aloud, and keeps the line', () => {
  const { press, screen } = paneWithVoice([], () => true);
  expect(press('keep', '\x03', '\x03')).toEqual([]);
  expect(screen()).toContain('keep');
});
