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
