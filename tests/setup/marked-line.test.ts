import { appendFileSync, existsSync, lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { putMarkedLine, removeMarkedLine, stateOfLine } from '../../src/setup/marked-line.js';
import { scratchFolder } from '../support/home.js';

const LINE = ". '/home/zoë/$&/shell/panemate.bash'";

test('a line that is added, replaced and taken back leaves every byte as it was', async () => {
  const path = join(scratchFolder(), 'rc');
  const piece = fc.constantFrom('a', '\n', '\r\n', '\r', '\xe9', '\xef\xbb\xbf', '# note', ' ');
  const property = fc.asyncProperty(fc.array(piece, { maxLength: 8 }), async (pieces) => {
    const before = Buffer.from(pieces.join(''), 'latin1');
    writeFileSync(path, before);
    await putMarkedLine(path, 'an older line');
    expect(stateOfLine(path, LINE)).toBe('outdated');
    await putMarkedLine(path, LINE);
    expect(stateOfLine(path, LINE)).toBe('present');
    expect(
      readFileSync(path, 'utf8')
        .split('\n')
        .filter((line) => line.startsWith(LINE)),
    ).toHaveLength(1);
    expect(await removeMarkedLine(path)).toBe(true);
    expect(readFileSync(path)).toEqual(before);
  });
  await fc.assert(property, { seed: 8, numRuns: 100 });
});

test('lines that the user added afterwards stay apart', async () => {
  const path = join(scratchFolder({ rc: 'first' }), 'rc');
  await putMarkedLine(path, LINE);
  appendFileSync(path, 'later\n');
  await removeMarkedLine(path);
  expect(readFileSync(path, 'utf8')).toBe('first\nlater\n');
});

test('a file that came with the line goes with it, and a link and a mode stay', async () => {
  const folder = scratchFolder();
  const [made, link, real] = ['new/rc', 'link', 'real'].map((name) => join(folder, name));
  writeFileSync(real, 'mine\n', { mode: 0o640 });
  symlinkSync('real', link);
  for (const path of [made, link]) await putMarkedLine(path, LINE);
  expect(readFileSync(real, 'utf8')).toContain(LINE);
  for (const path of [made, link]) await removeMarkedLine(path);
  expect([existsSync(made), lstatSync(link).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([
    false,
    true,
    0o640,
  ]);
});

test.each([
  ['eval "$(panemate init bash)"\n', 'own'],
  [`if [ -r x ]; then ${LINE}; fi\n`, 'own'],
  ['# eval "$(panemate init bash)"\n', 'absent'],
  ['alias pm=panemate\n', 'absent'],
])('%j is %s, and is never removed', async (text, state) => {
  const path = join(scratchFolder({ rc: text }), 'rc');
  expect([stateOfLine(path, LINE), await removeMarkedLine(path)]).toEqual([state, false]);
});
