import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { missing } from '../../support/programs.js';
import { commandCard, sendCard } from '../samples.js';
import { LINE_EDITOR, startSurface } from './surface.js';

const PIPED = { redirect: '</dev/null >answer 2>rest' };

describe.skipIf(missing('tmux'))('the printer in tmux', () => {
  test('asks on the terminal when no standard stream is one, and drops what was typed ahead', async () => {
    const printer = await startSurface('printer', PIPED);
    printer.enter('y');
    await printer.waitFor('y');
    printer.emit({ type: 'text', text: 'So' }, { type: 'proposal', card: commandCard('ls') });
    await printer.cardIsReady();
    expect(printer.reported('answer')).toEqual([]);
    printer.type('y');
    await expect.poll(() => printer.reported('answer')).toEqual([['p1', { choice: 'approve' }]]);
    printer.emit({ type: 'notice', message: 'mind' }, 'leave');
    await printer.waitFor(/\$ ls\nrestored/);
    const written = ['answer', 'rest'].map((name) => readFileSync(join(printer.tmux.home, name), 'utf8'));
    expect(written).toEqual(['So\n', ' • mind\n']);
  });

  test.each([
    ['in $EDITOR', LINE_EDITOR, 'editing <line', 'less\n'],
    [
      'in place when that fails',
      { env: { EDITOR: 'false' } },
      /status 1.*\[enter\] done/s,
      `${'line\n'.repeat(9)}less`,
    ],
  ])('edits a long text to send %s', async (_, editor, shown, text) => {
    const printer = await startSurface('printer', { ...PIPED, ...editor });
    printer.emit({ type: 'proposal', card: sendCard('line\n'.repeat(9)) });
    await printer.cardIsReady();
    printer.enter('e');
    await printer.waitFor(shown);
    printer.enter('less');
    await expect.poll(() => printer.reported('answer')).toEqual([['p1', { choice: 'edit', text }]]);
  });

  test('ticks down to a retry', async () => {
    const printer = await startSurface('printer');
    printer.emit({ type: 'countdown', message: 'It is busy.', untilMs: Date.now() + 50_000 });
    await printer.waitFor(/It is busy.\n . trying again in \d+s/);
    const left = () => Number(/again in (\d+)s/.exec(printer.screen())?.[1]);
    const first = left();
    await expect.poll(left).toBeLessThan(first);
  });
});
