import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { quotePosix } from '../../../src/terminal/subprocess/quoting.js';
import { testHome } from '../../support/home.js';
import { missing } from '../../support/programs.js';
import { install, stage } from './stage.js';

const OPENED = { status: 0, stderr: '' };
const failed = (pattern) => ({ status: 1, stderr: expect.stringMatching(pattern) });
const asked = (question) => `asked ${JSON.stringify(question)}`;
const sockets = (home) => readdirSync(home).filter((name) => name.startsWith('panemate-'));

function driveByHand(tmux, pane, target) {
  pane.enter([process.execPath, tmux.app.program, 'drive', '--target', target].map(quotePosix).join(' '));
}

describe.skipIf(missing('tmux'))('open', () => {
  test('hands over the environment and the question in no argument or option', async () => {
    const tmux = await stage();
    expect(await tmux.open(['a-private-question'], { TOKEN: 'a-private-token' })).toEqual(OPENED);
    const copilot = await tmux.copilot();
    expect(copilot.history()).toContain('with token a-private-token.');
    expect(copilot.history()).toContain(asked('a-private-question'));
    const visible = [
      execFileSync('ps', ['-ww', '-o', 'args', '-t', copilot.format('#{pane_tty}').replace('/dev/', '')]),
      copilot.format('#{pane_start_command}'),
      tmux.run('show-messages'),
      tmux.run('show-environment', '-g', ';', 'show-environment', ';', 'show-options', '-p', '-t', copilot.id),
    ].join('\n');
    expect(visible).toContain('drive --target');
    expect(visible).not.toContain('a-private');
  });

  test('delivers each question as text, to a copilot that is new, showing or hidden', async () => {
    const tmux = await stage();
    const questions = [`it's "#{pane_id}" #(touch ran) $(touch ran);`, '; kill-server \\;', '-t é\nline two'];
    for (const [index, question] of questions.entries()) {
      if (index === 2) await tmux.keyTo(tmux.first);
      expect(await tmux.open(['--', question])).toEqual(OPENED);
      const copilot = await tmux.copilot();
      await copilot.waitFor(asked(question));
      expect(tmux.client.activePane()).toBe(copilot.id);
    }
    expect(tmux.paneIds()).toHaveLength(2);
    expect(readdirSync(tmux.home)).not.toContain('ran');
  });

  test('makes one copilot for openers that race, and loses no question', async () => {
    const tmux = await stage();
    const questions = ['one', 'two', 'three', 'four'];
    expect(await Promise.all(questions.map((question) => tmux.open([question])))).toEqual(questions.map(() => OPENED));
    const copilot = await tmux.copilot();
    for (const question of questions) await copilot.waitFor(asked(question));
    expect(tmux.paneIds()).toHaveLength(2);
  });

  test("starts in the target's folder and window", async () => {
    const tmux = await stage();
    const folder = join(tmux.home, "a b #{pane_id} 'c';");
    mkdirSync(folder);
    const other = tmux.pane(tmux.run('new-window', '-dPF', '#{pane_id}', 'sh'));
    other.enter(`cd ${quotePosix(folder)}`);
    await expect.poll(() => other.format('#{pane_current_path}')).toBe(folder);
    expect(await tmux.open(['--target', ':1'])).toEqual(OPENED);
    const copilot = await tmux.copilot();
    expect(tmux.client.activePane()).toBe(copilot.id);
    copilot.enter('folder');
    await copilot.waitFor(`in ${folder}.`);
  });

  test('serves the pane that it was run in, wherever the focus is by now', async () => {
    const tmux = await stage();
    tmux.run('split-window', '-v', '-l', '5', 'sh');
    expect(await tmux.open()).toEqual(OPENED);
    expect((await tmux.copilot()).history()).toContain(`for ${tmux.first.id} `);
  });

  test('passes flags to a new driver, and refuses others for one that runs', async () => {
    const tmux = await stage();
    expect(await tmux.open(['--mode=auto'])).toEqual(OPENED);
    const copilot = await tmux.copilot();
    expect(copilot.history()).toContain('in mode auto');
    expect(await tmux.open(['--mode=plan', 'careful'])).toEqual(failed(/not started with --mode=plan.*\/quit/));
    expect(await tmux.open(['--mode=auto', 'the same'])).toEqual(OPENED);
    await copilot.waitFor(asked('the same'));
    expect(copilot.history()).not.toContain('careful');
  });

  test('leaves no trace in tmux or on disk after a quit', async () => {
    const tmux = await stage();
    const before = tmux.state();
    await tmux.open(['hello']);
    (await tmux.copilot()).enter('quit');
    await expect.poll(tmux.state).toEqual(before);
    expect(sockets(tmux.home)).toEqual([]);
  });

  test('recovers from a killed driver and a killed opener', async () => {
    const tmux = await stage();
    const before = tmux.state();
    await tmux.open();
    process.kill((await tmux.copilot()).pid, 'SIGKILL');
    await expect.poll(tmux.paneIds).toEqual([tmux.first.id]);
    tmux.run('set-option', '-s', '@panemate_lock', execFileSync('sh', ['-c', 'printf $$'], { encoding: 'utf8' }));
    expect(await tmux.open(['again'])).toEqual(OPENED);
    (await tmux.copilot()).enter('quit');
    await expect.poll(tmux.state).toEqual(before);
    expect(sockets(tmux.home)).toEqual([]);
  });

  test("sees through a killed opener's lock when another process has its pid", async () => {
    const tmux = await stage();
    tmux.run('set-option', '-s', '@panemate_lock', `${process.pid}-1b00000000`);
    expect(await tmux.open()).toEqual(OPENED);
  });

  test('reports a driver that cannot start, and tries again in the same pane', async () => {
    const tmux = await stage();
    tmux.run('set-environment', '-g', 'DRIVER_FAULT', 'a bad setting');
    expect(await tmux.open(['hello'])).toEqual(failed(/could not start. Its pane says why/));
    const [id] = tmux.copilotIds();
    expect(tmux.pane(id).history()).toContain('a bad setting');
    tmux.run('set-environment', '-gu', 'DRIVER_FAULT');
    expect(await tmux.open(['hello'])).toEqual(OPENED);
    await tmux.pane(id).waitFor(asked('hello'));
  });

  test.each(['%99', 'nowhere:1', '; kill-server', '#{pane_id}'])('refuses the absent target %s', async (target) => {
    const tmux = await stage();
    const before = tmux.state();
    expect(await tmux.open(['--target', target])).toEqual(failed(/^tmux has no pane .*list-panes/));
    expect(tmux.state()).toEqual(before);
  });

  test('names the cure when tmux or a terminal is lacking', async () => {
    const { cli } = install();
    const { env, home } = testHome();
    expect(await cli({ ...env, PATH: home }, 'open')).toEqual(failed(/tmux is not installed.*panemate ask/));
    expect(await cli(env, 'open', '--target', '%0')).toEqual(failed(/tmux is not running/));
    expect(await cli(env, 'open')).toEqual(failed(/needs a terminal.*panemate ask/));
  });
});

describe.skipIf(missing('tmux'))('a claim', () => {
  test('is refused for a pane that has a driver, or is one', async () => {
    const tmux = await stage();
    const other = tmux.pane(tmux.run('new-window', '-dPF', '#{pane_id}', 'sh'));
    await tmux.open();
    const copilot = await tmux.copilot();
    for (const [target, refusal] of [
      [tmux.first.id, 'already has a copilot'],
      [copilot.id, 'holds the copilot itself'],
      [other.id, 'holds the copilot itself'],
    ]) {
      driveByHand(tmux, other, target);
      await other.waitFor(`Pane ${target} ${refusal}`);
    }
  });

  test("of a driver started by hand gets questions and the key, and the user's pane stays", async () => {
    const tmux = await stage();
    const other = tmux.pane(tmux.run('split-window', '-dPF', '#{pane_id}', 'sh'));
    const before = tmux.state();
    driveByHand(tmux, other, tmux.first.id);
    await other.waitFor(/driver \d+/);
    expect(await tmux.open(['hello'])).toEqual(OPENED);
    await other.waitFor(asked('hello'));
    expect(tmux.client.activePane()).toBe(other.id);
    await tmux.keyTo(tmux.first);
    other.enter('quit');
    await expect.poll(tmux.state).toEqual(before);
  });

  test('moves to another pane, and frees the first', async () => {
    const tmux = await stage();
    const other = tmux.run('new-window', '-dPF', '#{pane_id}', 'sh');
    await tmux.open();
    const copilot = await tmux.copilot();
    copilot.enter('%99');
    await copilot.waitFor('tmux has no pane %99');
    copilot.enter(other);
    await copilot.waitFor(`now for ${other}`);
    expect(await tmux.open(['--target', other, 'moved'])).toEqual(OPENED);
    await copilot.waitFor(asked('moved'));
    expect(copilot.format('#{window_id}')).toBe(tmux.pane(other).format('#{window_id}'));
    expect(await tmux.open()).toEqual(OPENED);
    expect(tmux.copilotIds()).toHaveLength(2);
  });
});
