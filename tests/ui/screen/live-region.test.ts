import xterm from '@xterm/headless';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LiveRegion } from '../../../src/ui/screen/live-region.js';
import { CURSOR } from '../../../src/ui/text/exact-rows.js';

async function shownAfter(act) {
  let written = '';
  act(new LiveRegion({ columns: 10, rows: 5, write: (text) => (written += text) }));
  const terminal = new xterm.Terminal({ cols: 10, rows: 5, allowProposedApi: true });
  await new Promise((resolve) => terminal.write(written, resolve));
  const buffer = terminal.buffer.active;
  const rows = Array.from({ length: buffer.length }, (_, index) => buffer.getLine(index).translateToString(true));
  return { text: rows.join('\n').trimEnd(), cursor: [buffer.cursorX, buffer.cursorY] };
}

test('the terminal holds every settled row once, and then the last live rows', async () => {
  const row = fc.constantFrom('', 'a', 'bb', '0123456789', '日本語');
  const frame = fc.tuple(fc.array(row, { maxLength: 3 }), fc.array(row, { minLength: 1, maxLength: 7 }), fc.nat(7));
  const property = fc.asyncProperty(fc.array(frame, { minLength: 1 }), async (frames) => {
    const { text } = await shownAfter((region) => {
      for (const [settled, live, cursorRow] of frames) {
        region.draw(
          settled,
          live.map((text, index) => (index === cursorRow ? CURSOR + text : text)),
        );
      }
    });
    const expected = [...frames.flatMap(([settled]) => settled), ...frames.at(-1)[1].slice(-5)];
    expect(text).toBe(expected.join('\n').trimEnd());
  });
  await fc.assert(property, { seed: 4 });
});

test('the cursor stands at its mark', async () => {
  expect((await shownAfter((region) => region.draw(['a'], [`日本${CURSOR}語`, 'status']))).cursor).toEqual([4, 1]);
});

test('closing takes the live rows away', async () => {
  const { text } = await shownAfter((region) => {
    region.draw(['kept'], ['one', `two${CURSOR}`, 'three']);
    region.close(['last']);
  });
  expect(text).toBe('kept\nlast');
});
