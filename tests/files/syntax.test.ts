import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newSyntaxFaults } from '../../src/files/syntax/check.js';
import { runProgram } from '../../src/system/run.js';
import { scratchFolder } from '../support/home.js';
import { lacking, missing } from '../support/programs.js';

const faults = (name, before, after, environment = process.env) =>
  newSyntaxFaults(`/project/${name}`, { before, after }, environment);

async function lacksChecker(name) {
  if (name.endsWith('.go')) return missing('gofmt');
  if (!name.endsWith('.yml')) return false;
  const { status } = await runProgram('python3', ['-Ic', 'import yaml'], { environment: process.env, isolated: true });
  return lacking('PyYAML', status === 0);
}

test.for([
  ['a.json', '{\n"a": 1}', '{\n"a": 1,}'],
  ['a.toml', 'a = 1\nb = 2', 'a = 1\nb = = 2'],
  ['a.js', 'a\nreturn <b/>', 'a\nlet let let'],
  ['a.ts', 'a\nlet b: string', 'a\nlet b: = 1'],
  ['a.sh', 'a\nb=(1)', 'a\nfi'],
  ['run', '#!/bin/sh\nb', '#!/bin/sh\nfi'],
  ['.zshrc', 'a\nb', 'a\nfi\n'],
  ['a.fish', 'a\nb', 'a\nend'],
  ['a.py', '# coding: latin-1\né = 1', 'a\ndef f(:'],
  ['a.xml', '<a>\n</a>', '<a>\n</b>'],
  ['a.yml', 'a: !Ref b\n---\nc: 1', 'a: 1\nb: c: d'],
  ['a.go', 'package a\nvar b = 1', 'package a\nvar = 1'],
])('%s: a new error is told with its line, and an old one is not', async ([name, good, bad], { skip }) => {
  if (await lacksChecker(name)) skip('its checker is not installed');
  expect(await faults(name, undefined, good)).toEqual([]);
  expect((await faults(name, good, bad))[0]).toEqual({ line: 2, message: expect.stringMatching(/\w/) });
  expect(await faults(name, bad, bad.replace('\n', '\n\n'))).toEqual([]);
});

test('nothing of the file is run', async () => {
  const mark = join(scratchFolder(), 'ran');
  await faults('a.py', undefined, `open("${mark}", "w")`);
  await faults('a.js', undefined, `require("fs").writeFileSync("${mark}", "")`);
  for (const name of ['a.sh', 'a.zsh', 'a.fish']) await faults(name, undefined, `touch ${mark}\necho $(touch ${mark})`);
  expect(existsSync(mark)).toBe(false);
});

test('a missing checker, and JSON that may have comments, give no errors', async () => {
  expect(await faults('a.py', undefined, 'def f(:', { PATH: scratchFolder() })).toEqual([]);
  expect(await faults('tsconfig.json', undefined, '{ // why\n}')).toEqual([]);
});
