import { expect, test } from 'vitest';
import { findOutput } from '../../../src/terminal/pane/hooks/old-output.js';

const outputOf = (command, ...lines) => findOutput(lines, command, 1, false).output;

test('the upper row of a two-row prompt is no output, though its time changes', () => {
  const lines = ['10:01 ~/site', '$ ls', 'a b', '10:02 ~/site', '$ make', 'no rule', '10:05 ~/site', '$'];
  expect(outputOf('make', ...lines)).toBe('no rule\n');
  expect(outputOf('make', ...lines.slice(3))).toBe('no rule\n');
});

test('the last line of a command that was repeated is output', () => {
  const run = (command) => [`$ ${command}`, 'no rule'];
  expect(outputOf('make', ...run('make'), ...run('make'), '$')).toBe('no rule\n');
  expect(outputOf('make all', ...run('make'), ...run('make -k'), ...run('make all'), '$')).toBe('no rule\n');
});

test('after `clear`, the output is all that stands above the next prompt', () => {
  const screen = ['no rule', 'me:~$ ls', 'a b', 'me:~$ half typed', ''];
  expect(findOutput(screen, 'clear; make', 2, false)).toMatchObject({ output: 'no rule\n', isWhole: true });
  // A later clearing, a screen that was not wiped, a private command since, and a line that cleared nothing.
  expect(findOutput(screen, 'clear; make', 3, false)).toBeUndefined();
  expect(findOutput(screen, 'clear; make', 1, false)).toBeUndefined();
  expect(findOutput(screen, 'clear; make', 2, true)).toBeUndefined();
  expect(findOutput(screen, 'make', 2, false)).toBeUndefined();
});

const FOLDERS = ['/home/me', '/srv/my shop'];
test.each([
  [
    'changes with the folder',
    ['~', '❯ cd /srv/my*', '', '/srv/my shop main', '❯ make', 'no rule', '', '/srv/my shop main !1', '❯'],
  ],
  ['changes with the status', ['me in my shop', '$ make', 'no rule', '✘ 2 me in my shop', '$']],
  ['is a frame', ['╭─ ✔ 1:02', '╰─ make     ─╯', 'no rule', '╭─ ✘ 2 took 3s', '╰─      ─╯']],
  ['is the second of three', ['┌ me', '├ 10:01', '└ $ make', 'no rule', '┌ me', '├ 10:02', '└ $']],
  ['is transient', ['❯ ls', 'a b', '❯ make', 'no rule', '', '/s/my shop     10:02', '❯']],
  ['is transient and framed', ['❯ make', 'no rule', '', '╭─ ~', '╰─      ─╯']],
  ["follows ble.sh's notes", ['$ make', 'no rule', '[ble: exit 2][ble: elapsed 12.0s (CPU 1.0%)] make', '$']],
])('the next prompt is no output when its upper row %s', (_, lines) => {
  expect(findOutput(lines, 'make', 1, false, FOLDERS).output).toBe('no rule\n');
});

test('output stays that names the folder, or shares its row with the next prompt', () => {
  const output = (...lines) => findOutput(lines, 'make', 1, false, FOLDERS).output;
  const leaving = "make: Leaving directory '/srv/my shop'";
  expect(output('❯ make', leaving, '❯')).toBe(`${leaving}\n`);
  expect(output('$ pwd', '/srv/my shop', '$ make', 'built my shop', '$')).toBe('built my shop\n');
  expect(output('me@box ~', '$ make', 'no newlineme@box ~', '$')).toBe('no newline');
});
