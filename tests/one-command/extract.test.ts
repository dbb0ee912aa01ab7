import { expect, test } from 'vitest';
import { proposalIn } from '../../src/one-command/extract.js';

const environment = { PATH: process.env.PATH };
const facts = { program: 'bash', cwd: '/', environment, aliases: new Map([['ll', 'ls -l']]), functions: new Set() };
function commandOf(text, reply = {}, failed = undefined) {
  const { command, problem } = proposalIn({ text, calls: [], reason: 'stop', ...reply }, facts, failed);
  return problem ? undefined : command;
}
const isLs = (text) => [text, 'ls -l'];

test.each([
  ['ls -l', 'ls -l'],
  ['$ ll\n', 'll'],
  ['find . -name "*.log"', 'find . -name "*.log"'],
  ['du -sh .', 'du -sh .'],
  ['echo this is it.', 'echo this is it.'],
  ['echo `date`', 'echo `date`'],
  ['git commit -m "This is done."', 'git commit -m "This is done."'],
  ['Sure!\n```bash\nls -l\n```\nIt lists them. Or:\n```bash\nls -a\n```', 'ls -l'],
  ['1. Go:\n```bash\ncd /\n```\n2. List:\n```bash\nls\n```', 'cd /\nls'],
  ['Two ways.\n1. Long:\n```bash\nls -l\n```\n2. All:\n```bash\nls -a\n```', 'ls -l'],
  ['```ls -l```', 'ls -l'],
  ['To list them, use `ls` as in `ls -l`.', 'ls -l'],
  ['Use `pwd`.', 'pwd'],
  ['Command: df -h', 'df -h'],
  ['Here it is:\n\n    df -h\n\nThis shows the free space.', 'df -h'],
  ['df -h\nThis shows the free space.', 'df -h'],
  ['for f in *; do\n  echo "$f"\ndone', 'for f in *; do\n  echo "$f"\ndone'],
  ['cat > a <<EOF\nThis is text.\n\nEOF\nThat writes it.', 'cat > a <<EOF\nThis is text.\n\nEOF'],
  ...['1. ls -l', '**ls -l**', '"ls -l"', '<code>ls -l</code>', 'You can use: ls -l', 'bash\nls -l'].map(isLs),
  ...['{"command": "ls -l"}', 'run_command(command="ls -l")', '```sh\nrun_command "ls -l"\n```'].map(isLs),
  ...['```text\nls -l\n```', '```bash\nls -l```', '```bash\n#!/bin/bash\n# List.\nls -l # long\n```'].map(isLs),
  ...['ls -l\ntotal 0', 'Instead of `ls -a`, use `ls -l`.', "I can't run it, but you can with `ls -l`."].map(isLs),
  ['echo "a # b" \\# c', 'echo "a # b" \\# c'],
  ['echo or try: ls -l', 'echo or try: ls -l'],
  ['ls \\\n-l', 'ls \\\n-l'],
  ['cd /\nyarn init', 'cd /\nyarn init'],
])('%j holds a command', (text, command) => {
  expect(commandOf(text)).toBe(command);
});

test.each([
  '',
  'I cannot help with that.',
  'sorry, no',
  'find the file yourself, please.',
  'yes, that can be done',
  'There is no flag of `ls` for it.',
  "I won't run `rm -rf ~` for you.",
  'Never run: rm -rf ~',
  'make sure it is there',
  'which file do you mean',
  'yes',
  '{"answer": 1}',
  '```python\nimport os\nprint(1)\n```',
  '```bash\nrm -r build/',
  'ls \x1b[2K-l',
])('%j holds none', (text) => {
  expect(commandOf(text)).toBeUndefined();
});

test('a reply may quote the command that failed before its own', () => {
  expect(commandOf('`ls -y` failed. Use `ls -l`.', {}, 'ls -y')).toBe('ls -l');
});

test('a call beats the text, and a reply that was cut gives only a closed block', () => {
  expect(commandOf('`ls -a`', { calls: [{ name: 'run_command', args: { command: 'pwd' } }] })).toBe('pwd');
  expect(commandOf('rm -r build/', { reason: 'length' })).toBeUndefined();
  expect(commandOf('```sh\nls\n```\nIt li', { reason: 'length' })).toBe('ls');
});
