import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../../support/home.js';
import { missing, SHELLS } from '../../support/programs.js';
import { isAlive, startShell, userTerminal } from './running.js';

const WAYS = [
  ['pipes', () => ({})],
  ['a terminal', () => ({ terminal: userTerminal() })],
];

async function pidIn(home, name) {
  const read = () => (existsSync(join(home, name)) ? readFileSync(join(home, name), 'utf8') : '');
  await expect.poll(read).toMatch(/^\d+\n/);
  const pid = Number(read());
  onTestFinished(() => void (isAlive(pid) && process.kill(pid, 'SIGKILL')));
  return pid;
}

describe.each(WAYS)('on %s', (_, way) => {
  for (const program of [...SHELLS, 'sh']) {
    describe.skipIf(missing(program))(program, () => {
      test('reports both streams in order, and the exit status', async () => {
        const { run, shell } = startShell({ program, ...way() });
        expect(await shell.place()).toMatchObject({ kind: 'subprocess', program, remote: false });
        const outcome = await run('echo one; echo two >&2; echo three >/dev/stderr; printf four; sh -c "exit 7"');
        expect(outcome).toMatchObject({ state: 'finished', exitCode: 7, output: 'one\ntwo\nthree\nfour' });
        expect(await run('exit 3')).toMatchObject({ exitCode: 3, output: '' });
        expect(await run('exec echo replaced')).toMatchObject({ exitCode: 0, output: 'replaced\n' });
      });

      test('runs the text as it is', async () => {
        const { run } = startShell({ program, ...way() });
        const command = `printf '%s\\n' "it's" '$HOME; é' \\\n  'a\\b'\necho next # a comment`;
        expect((await run(command)).output).toBe("it's\n$HOME; é\na\\b\nnext\n");
        for (const wrong of ['echo "open', '--version']) {
          const outcome = await run(wrong);
          expect(outcome.exitCode).toBeGreaterThan(0);
          expect(outcome.output).not.toMatch(/036|panemate/);
        }
      });

      test('carries the folder over, after a failure too', async () => {
        const odd = "it's a $x=1\né";
        const { run, cwd, home } = startShell({ program, files: { [`${odd}/here`]: '' }, ...way() });
        expect(await run('cd it*; false')).toMatchObject({ exitCode: 1, output: '' });
        expect(await cwd()).toBe(join(home, odd));
        expect((await run('ls')).output).toBe('here\n');
        await run('cd -');
        expect(await cwd()).toBe(home);
      });

      test('carries the exports over, after a failure too, and tells them as facts', async () => {
        const odd = "a=b\r\n\t'é' $x";
        const activate = 'export PATH="$HOME/venv:$PATH"; export COPY="$ODD"; export EMPTY=';
        const files = { activate, 'venv/pip': '#!/bin/sh\necho of the venv' };
        const env = { ODD: odd, OLD: 'old', LONG: 'x'.repeat(100_000) };
        const { run, shell, home } = startShell({ program, files, env, ...way() });
        const unset = program === 'fish' ? 'set -e OLD' : 'unset OLD; set -Cu';
        const level = (await run('echo $SHLVL')).output;
        expect(await run(`chmod +x venv/pip; . ./activate; ${unset}; false`)).toMatchObject({
          exitCode: 1,
          output: '',
        });
        await run('export LOST=1; exit');
        expect((await run('pip; echo "$OLD$LOST"; echo $SHLVL')).output).toBe(`of the venv\n\n${level}`);
        const { environment } = await shell.facts();
        expect(environment).toMatchObject({ COPY: odd, EMPTY: '', LONG: env.LONG });
        expect([environment.PATH.split(':')[0], environment.OLD]).toEqual([join(home, 'venv'), undefined]);
      });

      test('reads no start-up file', async () => {
        const shadow = 'uname() { echo shadowed; }';
        const files = { '.zshenv': shadow, rc: shadow, '.config/fish/config.fish': 'alias uname "echo shadowed"' };
        const env = { BASH_ENV: '~/rc', 'BASH_FUNC_uname%%': '() { echo shadowed; }' };
        const { run } = startShell({ program, files, env, ...way() });
        expect((await run('uname')).output).toMatch(/^(Linux|Darwin)\n$/);
      });

      test('interrupts the command and what follows it', async () => {
        const { run, home } = startShell({ program, ...way() });
        const interrupt = new AbortController();
        const outcome = run(`echo begun; sh -c 'echo $$ >pid; exec sleep 600'; echo after`, {
          interrupt: interrupt.signal,
        });
        await pidIn(home, 'pid');
        interrupt.abort();
        expect(await outcome).toMatchObject({ state: 'interrupted', output: expect.stringMatching(/^begun\n/) });
        expect((await outcome).output).not.toContain('after');
      });

      test('returns while a background child holds the output, and leaves it running', async () => {
        const { run, home } = startShell({ program, ...way() });
        const child = `sh -c 'echo $$ >pid; until [ -e go ]; do sleep 0.05; done; echo $$ >later; exec sleep 600'`;
        expect(await run(`${child} &\necho started`)).toMatchObject({ exitCode: 0, output: 'started\n' });
        const pid = await pidIn(home, 'pid');
        await run('touch go');
        expect(await pidIn(home, 'later')).toBe(pid);
      });
    });
  }

  test('loses none of the last output', async () => {
    const { run } = startShell(way());
    const expected = Array.from({ length: 12_000 }, (_, index) => `${index + 1}\n`).join('');
    for (let round = 0; round < 15; round++) expect((await run('exec seq 12000')).output).toBe(expected);
  });

  test('keeps the two ends of a flood', async () => {
    const { output } = await startShell(way()).run('seq 400000');
    expect(output).toMatch(/^1\n2\n.*\n400000\n$/s);
    expect(output.length).toBeLessThan(200_000);
  });

  test('ends the whole group on abort, politely and then by force', async () => {
    const files = {
      stubborn: 'trap "" TERM HUP; echo $$ >one; exec sleep 600',
      tidy: 'trap "touch tidied; exit" TERM; echo $$ >two; sleep 600 & wait',
    };
    const { run, home } = startShell({ files, ...way() });
    const abort = new AbortController();
    const outcome = run('echo so far; sh stubborn & sh tidy', { signal: abort.signal });
    const pids = [await pidIn(home, 'one'), await pidIn(home, 'two')];
    abort.abort();
    expect(await outcome).toMatchObject({ state: 'interrupted', output: 'so far\n' });
    await expect.poll(() => pids.filter(isAlive)).toEqual([]);
    expect(existsSync(join(home, 'tidied'))).toBe(true);
  });

  test('ends a command at the time limit only where no one could stop it, and says so', async () => {
    const told = [];
    const { terminal } = way();
    const { run } = startShell({ timeoutMs: 1, terminal, echo: (text) => told.push(text) });
    const outcome = await run(`sleep ${terminal ? 0.2 : 600}; true`);
    expect(outcome).toMatchObject({ state: terminal ? 'finished' : 'timed_out', output: '' });
    expect(told).toEqual(terminal ? [] : [expect.stringContaining('`command_timeout`')]);
  });

  test('survives a command that kills its own group', async () => {
    const { run } = startShell(way());
    expect(await run('kill 0; sleep 600')).toMatchObject({ state: 'finished', exitCode: 143, output: '' });
    expect(await run('kill -KILL 0')).toMatchObject({ state: 'finished', exitCode: 137 });
  });

  test('keeps its own steps out of traces and redirected output', async () => {
    const { run, cwd, home } = startShell({ files: { 'sub/file': '' }, ...way() });
    expect((await run('set -x; true')).output).toMatch(/^\++ true\n$/);
    await run('exec >log 9>lock; echo logged; cd sub');
    expect(['log', 'lock'].map((name) => readFileSync(join(home, name), 'utf8'))).toEqual(['logged\n', '']);
    expect(await cwd()).toBe(join(home, 'sub'));
  });

  test.skipIf(missing('git'))('starts no pager', async () => {
    const files = { '.gitconfig': '[core]\npager = sleep 600\n' };
    const { run } = startShell({ files, env: { PAGER: 'sleep 600' }, ...way() });
    expect((await run('git -p config --global --list')).output).toBe('core.pager=sleep 600\n');
  });
});

test('uses sh for a shell that is unknown or absent', async () => {
  for (const SHELL of [undefined, '/bin/tcsh', '/absent/zsh', 'bash']) {
    const { shell, run } = startShell({ env: { SHELL } });
    expect((await shell.facts()).program).toBe('sh');
    expect((await run('echo $0')).output).toBe('/bin/sh\n');
  }
});

test('gives a command the environment that it was handed, and no input', async () => {
  const { run } = startShell({ env: { GREETING: 'a b' } });
  expect((await run('cat; echo "$GREETING:$VITEST"')).output).toBe('a b:\n');
});

test('keeps the exports where only the user can read them, and only while the command runs', async () => {
  const TMPDIR = scratchFolder();
  const { run } = startShell({ env: { TMPDIR, XDG_RUNTIME_DIR: '/absent' } });
  expect((await run('export KEY=hush; ls -ld $TMPDIR/* $TMPDIR/*/*')).output).toMatch(/^drwx------.*\n-rw-------/);
  expect(await run('rm -r $TMPDIR/*')).toMatchObject({ exitCode: 0, output: '' });
  expect((await run('echo $KEY')).output).toBe('hush\n');
  expect(readdirSync(TMPDIR)).toEqual([]);
});

test('takes over no export that loads code, and none from a sandbox', async () => {
  const { run } = startShell({ files: { rc: 'echo loaded' } });
  await run('uname() { echo shadowed; }; export -f uname; export BASH_ENV=~/rc');
  expect((await run('uname')).output).toMatch(/^(Linux|Darwin)\n$/);
  const wrapped = startShell({ wrap: (program, args) => [program, args] });
  await wrapped.run('export INSIDE=1');
  expect((await wrapped.run('echo $INSIDE')).output).toBe('\n');
});

test('echoes lines that cannot drive a terminal', async () => {
  let echoed = '';
  const { run } = startShell({ echo: (text) => (echoed += text) });
  await run(`printf '\\033]0;title\\007\\033[31mred\\033[0m\\n10%%\\r100%%\\n\\342\\200\\256last'`);
  expect(echoed).toBe('red\n100%\n<U+202E>last\n');
});

test('runs nothing once the folder is not the approved one', async () => {
  const { run, shell, home, cwd } = startShell({ files: { 'a/b/file': '' } });
  await run('cd a/b');
  const place = await shell.place();
  rmSync(join(home, 'a'), { recursive: true });
  expect(await run('touch ran', { place })).toEqual({ state: 'moved', reason: `the folder is now ${home}` });
  expect(existsSync(join(home, 'ran'))).toBe(false);
  await run('mkdir c && cd c && rmdir ../c');
  expect(await cwd()).toBe(home);
});

test('leaves the folder and the exports alone after a scratch command', async () => {
  const { run, cwd, home } = startShell();
  await run('cd /; export A=1', { scratch: true });
  expect((await run('echo $A')).output).toBe('\n');
  expect(await cwd()).toBe(home);
});

test('starts nothing that is aborted, too long or no text', async () => {
  const { run, home } = startShell();
  expect((await run('touch ran', { signal: AbortSignal.abort() })).state).toBe('interrupted');
  expect((await run(`touch ran #${'x'.repeat(130_000)}`)).reason).toMatch(/longer than 120 KiB/);
  expect((await run('touch ran\0')).reason).toMatch(/NUL/);
  expect(existsSync(join(home, 'ran'))).toBe(false);
});

test.skipIf(process.platform !== 'linux' || missing('bwrap'))('carries over a folder of a sandbox', async () => {
  const mounts = ['--ro-bind', '/', '/', '--dev', '/dev', '--tmpfs', '/tmp'];
  const { run, cwd, home } = startShell({
    cwd: '/tmp/inside',
    wrap: (program, args, folder) => [
      'bwrap',
      [...mounts, '--bind', home, '/tmp/inside', '--chdir', folder, program, ...args],
    ],
  });
  writeFileSync(join(home, 'top'), '');
  expect(await run('mkdir sub && cd sub')).toMatchObject({ exitCode: 0, output: '' });
  expect(await cwd()).toBe('/tmp/inside/sub');
  expect((await run('pwd; rmdir ../sub')).output).toBe('/tmp/inside/sub\n');
  expect((await run('ls')).output).toBe('top\n');
});
