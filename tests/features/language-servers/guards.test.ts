import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { launchFor } from '../../../src/lsp/launch.js';
import { ServerPool } from '../../../src/lsp/pool.js';
import { setTrusted } from '../../../src/lsp/trust.js';
import { isRunning } from '../../../src/system/process-table.js';
import { commandLine, startPanemate } from '../../support/cli.js';
import { testHome, writeFiles } from '../../support/home.js';
import { ROOT } from '../../support/programs.js';
import { calls } from '../../support/scripted-ollama.js';
import { inProject, installUnruly, startedIn, writeProgram } from './support.js';

const PROJECT = {
  'tsconfig.json': '{"compilerOptions": {"types": [], "lib": ["es5"]}}',
  'a.ts': 'export const total = 1;\n',
};
const AS_TEXT = /^\[Found as text\.\]\n.*export const total/s;
const runningIn = (home) => startedIn(home).filter(isRunning);

describe('trust', () => {
  test('no server starts before it, and none runs after it is withdrawn', async () => {
    const answers = ['approve', 'approve', 'decline', 'approve', 'approve'];
    const options = { mood: 'works', trusts: false, lasting: true, answers };
    const { find, edit, slash, cards, notices, home } = await inProject(PROJECT, options);
    expect(await find('total')).toMatch(AS_TEXT);
    expect(await edit('a.ts', '1', 'one')).toBe('Edited a.ts.');
    expect(await edit('a.ts', 'one', '1')).toBe('Edited a.ts.');
    expect(notices().filter((notice) => notice.includes('/trust'))).toHaveLength(1);
    expect(await slash('/trust')).toBe('No language server will run here.');
    expect(cards().at(-1).proposal.summary).toContain('TypeScript: node_modules/.bin/tsc --lsp --stdio');
    expect(await find('total')).toMatch(AS_TEXT);
    expect(startedIn(home)).toEqual([]);

    await slash('/trust');
    expect(await find('total')).toMatch(/^Defined at a\.ts:1/);
    await slash('/trust withdraw');
    await expect.poll(() => runningIn(home)).toEqual([]);
    expect(await find('total')).toMatch(AS_TEXT);
    expect(startedIn(home)).toHaveLength(1);
  });

  test('does not reach a clone inside the project, nor a file outside it', async () => {
    const { edit, cwd, home } = await inProject(PROJECT, { mood: 'works', files: { 'other/a.ts': PROJECT['a.ts'] } });
    writeFiles(join(cwd, 'clone'), { ...PROJECT, '.git/HEAD': '' });
    installUnruly(join(cwd, 'clone'), 'works');
    for (const path of ['clone/a.ts', '../other/a.ts']) expect(await edit(path, '1', 'one')).toMatch(/^Edited \S+$/);
    expect(startedIn(home)).toEqual([]);
  });

  test("is not the model's to give", async () => {
    const { call, cards } = await inProject(PROJECT, { trusts: false, answers: ['decline'] });
    const path = '../.local/state/panemate/trusted-projects.json';
    await call('run_command', { command: `echo {} > ${path}` });
    expect(cards()).toMatchObject([{ risk: 'danger' }]);
  });
});

test('a server gets no key, fetches no types, and ends with the session', async () => {
  const env = { GEMINI_API_KEY: 'hush-1', PANEMATE_SERVE_TOKEN: 'hush-2', DATABASE_URL: 'hush-3' };
  const project = { 'package.json': '{"dependencies": {"lodash": "4"}}', 'a.js': "const total = require('lodash');\n" };
  const { find, home, cwd, session } = await inProject(project, { mood: 'works', env });
  writeProgram(cwd, 'node_modules/.bin/npm', '#!/bin/sh\ntouch "$HOME/fetched"\n');
  expect(await find('total')).toMatch(/^Defined at a\.js:1/);
  const given = readFileSync(join(home, 'server-env'), 'utf8');
  expect(given).not.toContain('hush');
  expect(given).toMatch(/^GOPROXY=off$/m);
  await session.close();
  await expect.poll(() => runningIn(home)).toEqual([]);
  expect([join(home, 'fetched'), /^TMPDIR=(.*)/m.exec(given)[1]].filter(existsSync)).toEqual([]);
});

describe('a server that', () => {
  test('hangs is left behind, and the old ways answer', async () => {
    const { find, edit, notices, home, session } = await inProject(PROJECT, { mood: 'hangs', wait: 0.2 });
    expect(await edit('a.ts', '1;', '(1;')).toMatch(/^Edited a\.ts\.\n.*syntax/is);
    expect(await find('total')).toMatch(AS_TEXT);
    expect(notices().filter((notice) => notice.includes('slow to answer'))).toHaveLength(1);
    await expect.poll(() => runningIn(home)).toHaveLength(2);
    await session.close();
    await expect.poll(() => runningIn(home)).toEqual([]);
  });

  test('hangs does not keep Esc from stopping the turn', async () => {
    const { find, home, session, of } = await inProject(PROJECT, { mood: 'hangs', wait: 120 });
    const finding = find('total');
    await expect.poll(() => runningIn(home)).toHaveLength(2);
    session.stop();
    await finding;
    expect(of('done').at(-1).reason).toBe('interrupted');
  });

  test.each([
    ['crashes', /tsc ended with exit code 3/],
    ['babbles', /tsc wrote something that cannot be read/],
    ['floods', /tsc printed too much/],
  ])('%s gets one more try', async (mood, fault) => {
    const { find, notices, home } = await inProject(PROJECT, { mood });
    for (let time = 0; time < 3; time++) expect(await find('total')).toMatch(AS_TEXT);
    expect(notices()).toEqual([expect.stringMatching(fault), expect.stringMatching(/off until panemate starts again/)]);
    expect(startedIn(home)).toHaveLength(2);
    await expect.poll(() => runningIn(home)).toEqual([]);
  });

  test('answers null, as typescript-language-server 4.3 does when asked for errors, stays on', async () => {
    const { edit, slash, notices, cwd } = await inProject(PROJECT, { trusts: false });
    rmSync(join(cwd, 'node_modules/.bin/tsc'));
    const program = `const rpc = require('${ROOT}/node_modules/vscode-jsonrpc/lib/node/main.js');
      const connection = rpc.createMessageConnection(process.stdin, process.stdout);
      connection.onRequest((method) => (require('fs').appendFileSync('asked', method), null));
      connection.listen();`;
    writeProgram(cwd, 'node_modules/.bin/typescript-language-server', `#!/usr/bin/env node\n${program}`);
    await slash('/trust');
    expect(await edit('a.ts', '1', '2')).toBe('Edited a.ts.');
    expect(readFileSync(join(cwd, 'asked'), 'utf8')).toContain('executeCommand');
    expect(notices()).toEqual([]);
  });

  test.each([
    ['never answers', 'hangs', 2, 2, [expect.stringContaining('gave no answer in 120 s')]],
    ['is not used', 'works', 1, 10, []],
  ])('%s is ended', async (_, mood, processes, minutes, notices) => {
    const { home, env } = testHome();
    const root = join(home, 'app');
    installUnruly(root, mood);
    const told = [];
    const pool = new ServerPool({ isTrusted: () => true, notify: (message) => told.push(message) });
    onTestFinished(() => pool.close());
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    const using = pool.use(launchFor(join(root, 'a.ts'), { root, environment: env }), async () => 'done');
    if (mood === 'works') await using;
    // `expect.poll` would move the faked clock.
    while (runningIn(home).length < processes) await sleep(25);
    vi.advanceTimersByTime(minutes * 60_000).useRealTimers();
    expect(await using).toBe(mood === 'works' ? 'done' : undefined);
    await expect.poll(() => runningIn(home)).toEqual([]);
    expect(told).toEqual(notices);
  });

  test('hangs goes with its children when panemate is killed', async () => {
    const files = { '.config/panemate/config.toml': 'language_server_wait = 120\n' };
    const { home, env } = await commandLine([calls('find_symbol', { name: 'total' })], { files });
    const cwd = join(home, 'app');
    writeFiles(cwd, PROJECT);
    installUnruly(cwd, 'hangs');
    await setTrusted(cwd, true, env);
    const { child } = startPanemate(['ask', 'use find_symbol'], { env, cwd });
    onTestFinished(() => void child.kill('SIGKILL'));
    await expect.poll(() => runningIn(home)).toHaveLength(2);
    child.kill('SIGKILL');
    await expect.poll(() => runningIn(home)).toEqual([]);
    await expect.poll(() => readdirSync(home).filter((name) => name.startsWith('panemate-lsp'))).toEqual([]);
  });
});

test('doctor names the servers, and what is missing, and starts none', async () => {
  const { home, env } = await commandLine();
  const cwd = join(home, 'app');
  writeFiles(cwd, { ...PROJECT, 'tools/b.py': '' });
  installUnruly(cwd, 'works');
  const { stdout } = await startPanemate(['doctor'], { env: { ...env, PATH: join(home, 'none') }, cwd }).ended;
  const words = stdout.replace(/\s+/g, ' ');
  expect(words).toContain('tsc for TypeScript, none for Python; this project is not trusted');
  expect(words).toMatch(/npm install -g pyright.*\/trust/);
  expect(startedIn(home)).toEqual([]);
});
