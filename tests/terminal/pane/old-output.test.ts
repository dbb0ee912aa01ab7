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
