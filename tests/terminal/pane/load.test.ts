import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { buildSync } from 'esbuild';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { quoteFish, quotePosix } from '../../../src/terminal/subprocess/quoting.js';
import { Tmux } from '../../../src/terminal/tmux.js';
import { missing, ROOT, SHELLS } from '../../support/programs.js';
import { enterCommand, PROMPT, startShell } from '../../support/shells.js';
import { attached, attachTo, finished, lastLine } from './attached.js';

const isMissing = missing('tmux', ...SHELLS);

function startDriver({ home, env }) {
  const outfile = join(home, 'driver.mjs');
  const entryPoints = [join(ROOT, 'tests/terminal/pane/driver-process.ts')];
  buildSync({ entryPoints, outfile, bundle: true, format: 'esm', platform: 'node' });
  // Node 24 lets four times as much garbage gather, which is not what is measured.
  const child = spawn(process.execPath, ['--max-semi-space-size=16', outfile], {
    env,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => void child.kill());
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const send = (command) => child.stdin.write(`${command}\n`);
  const reply = async () => JSON.parse((await replies.next()).value);
  return { child, send, reply };
}

describe.skipIf(isMissing)('a driver', () => {
  test('stays under 150 MB while 200 MB go by, answers, and gets the exit code', { timeout: 300_000 }, async () => {
    const tmux = await startShell('bash', { rows: 5, config: 'set -g history-limit 10' });
    const { send, reply } = startDriver(tmux);
    const lines = `yes ${'x'.repeat(999)} | head -n 100000`;
    send(`${lines}; echo 'error: in the middle'; ${lines}; echo last; (exit 7)`);
    await expect.poll(() => tmux.first.format('#{pane_current_command}')).toBe('yes');
    send('echo meanwhile');
    expect(await reply()).toMatchObject({ state: 'busy' });
    const { output, exitCode, peakKb } = await reply();
    expect(exitCode).toBe(7);
    expect(output).toContain('\nerror: in the middle\n');
    expect(output.endsWith('x\nlast\n')).toBe(true);
    expect(peakKb).toBeLessThan(150_000);
  });

  test.each(SHELLS)('can be killed, and %s and a new driver work as before', async (program) => {
    const tmux = await startShell(program);
    const { child, send, reply } = startDriver(tmux);
    send('echo first');
    expect(await reply()).toMatchObject(finished('first\n'));
    await expect.poll(() => lastLine(tmux.first)).toBe(PROMPT);
    child.kill('SIGKILL');
    await once(child, 'exit');
    const next = await attachTo(tmux);
    await enterCommand(tmux.first, 'echo typed');
    expect(await next.run('echo second')).toMatchObject(finished('second\n'));
    expect((await next.commands()).map(({ output }) => output)).toEqual(['first\n', 'typed\n']);
    expect(tmux.run('list-clients')).toBe('');
    await next.shell.detach();
    expect(tmux.first.format('#{pane_pipe}#{@panemate_pipe}')).toBe('0');
    expect(readdirSync(tmux.home).filter((name) => name.endsWith('.fifo'))).toEqual([]);
  });

  test('does not cross with one in another window', async () => {
    const one = await attached('bash');
    const { tmux } = one;
    const id = tmux.run('new-window', '-PF', '#{pane_id}', '-c', tmux.home, 'bash', '--rcfile', '.bashrc');
    await tmux.pane(id).waitFor(PROMPT);
    const two = await attachTo(tmux, id);
    for (let round = 0; round < 10; round++) {
      const outcomes = await Promise.all([one.run(`echo one${round}`), two.run(`echo two${round}; false`)]);
      expect(outcomes).toMatchObject([finished(`one${round}\n`), finished(`two${round}\n`, 1)]);
    }
    expect(await two.run('true', { place: await one.shell.place() })).toMatchObject({ state: 'moved' });
    expect(one.pane.history()).not.toContain('two');
  });

  test('at a hooked prompt asks tmux nothing, and keeps no timer', async () => {
    const { shell, run, pane } = await attached('bash');
    await run('true');
    await enterCommand(pane, 'echo typed');
    await shell.place();
    const spies = [vi.spyOn(Tmux.prototype, 'run'), vi.spyOn(globalThis, 'setInterval')];
    onTestFinished(() => vi.restoreAllMocks());
    const timers = () => process.getActiveResourcesInfo().filter((kind) => kind === 'Timeout').length;
    const before = timers();
    await shell.place();
    expect(await shell.takeActivity()).toHaveLength(1);
    expect(timers()).toBeLessThanOrEqual(before);
    for (const spy of spies) expect(spy).not.toHaveBeenCalled();
  });
});

describe.skipIf(isMissing)("the user's own pipe-pane", () => {
  const logged = ({ home }) => readFileSync(join(home, 'log'), 'utf8');

  test('keeps logging when it came first', async () => {
    const tmux = await startShell('bash');
    tmux.run('pipe-pane', `cat >> ${tmux.home}/log`);
    const { run, shell, pane } = await attachTo(tmux);
    const text = '日本語\\'.repeat(3000);
    expect(await run(`echo '${text}'; false`)).toMatchObject(finished(`${text}\n`, 1));
    expect(pane.format('#{pane_width}x#{pane_height}')).toBe('160x40');
    await shell.detach();
    expect(tmux.run('list-clients')).toBe('');
    await enterCommand(pane, 'echo af""ter');
    await expect.poll(() => logged(tmux)).toContain('after');
  });

  test('can start in the middle of a command, whose end is still seen', async () => {
    const { start, run, tmux, pane, shell } = await attached('zsh');
    const waiting = await start(`sh -c 'echo begun; read a; exit 5'`);
    await pane.waitFor(/^begun/m);
    tmux.run('pipe-pane', `cat >> ${tmux.home}/log`);
    pane.enter('');
    expect(await waiting.outcome).toMatchObject({ state: 'finished', exitCode: 5 });
    expect(await run('echo lo""gged')).toMatchObject(finished('logged\n'));
    await expect.poll(() => logged(tmux)).toContain('logged');
    tmux.run('split-window', 'cat', '-v');
    const closed = new Promise((resolve) => shell.onClose(resolve));
    tmux.run('kill-pane', '-t', pane.id);
    await closed;
  });
});

describe.skipIf(isMissing).each(SHELLS)('300 mixed commands in %s', (program) => {
  const quote = program === 'fish' ? quoteFish : quotePosix;
  const piece = fc.constantFrom(...'ab \t\n!$#&;|\'"`\\*?~%(){}[]<>-=é日🎉', 'jj', '!!', '%3B', '\\;', 'x'.repeat(300));
  const forms = [
    (text, code) => `printf '%s|\\n' ${text}; sh -c 'exit ${code}'`,
    (text, code) => `printf %s ${text}\necho '|'\nsh -c 'exit ${code}'`,
    (text, code) => `printf '%s|\\n' ${text} | sh -c 'cat; exit ${code}' # it's "done"!`,
    (text, code) => `sh -c 'printf "%s|\\n" "$1" >&2; exit ${code}' sh \\\n  ${text}`,
  ];
  const cases = fc.record({
    pieces: fc.array(piece, { maxLength: 12 }),
    code: fc.nat(125),
    form: fc.constantFrom(...forms),
  });

  test('give no wrong byte or exit code, and spare the half-typed line', { timeout: 300_000 }, async () => {
    const { run, pane } = await attached(program);
    pane.type('half typed');
    await pane.waitFor('half typed');
    for (const { pieces, code, form } of fc.sample(cases, { seed: 7701, numRuns: 300 })) {
      const command = form(quote(pieces.join('')), code);
      expect(await run(command), command).toMatchObject(finished(`${pieces.join('')}|\n`, code));
    }
    await expect.poll(() => lastLine(pane)).toBe(`${PROMPT} half typed`);
  });
});
