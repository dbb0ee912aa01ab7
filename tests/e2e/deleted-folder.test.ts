import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { testHome } from '../support/home.js';
import { PANEMATE } from '../support/programs.js';

function runAfter(steps, args) {
  const { home, env } = testHome({ 'old/file': '' });
  const script = `cd old && rm -r ../old && ${steps} && exec "$@"`;
  return spawnSync('bash', ['-c', script, 'bash', process.execPath, PANEMATE, ...args], {
    cwd: home,
    env,
    encoding: 'utf8',
  });
}

test.each(['ask hello', 'cmd list', 'check -- ls', 'fix'])('`%s` says that its folder is gone', (line) => {
  expect(runAfter('true', line.split(' '))).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^panemate: The current folder, .*\/old, is gone.*`cd ~`\.\n$/),
  });
});

test('a folder that was made anew is entered again', () => {
  expect(runAfter('mkdir "$PWD"', ['check', 'ls']).stderr).toContain('`cd "$PWD"`');
});
