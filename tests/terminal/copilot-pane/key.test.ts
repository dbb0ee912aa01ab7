import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { missing, which } from '../../support/programs.js';
import { isAlive } from '../subprocess/running.js';
import { stage } from './stage.js';

const GEOMETRY = '#{pane_left},#{pane_top} #{pane_width}x#{pane_height}';
const LAYOUT = '#{window_layout} #{window_zoomed_flag}';

async function opened(tmux) {
  tmux.client.pressKey();
  return tmux.copilot();
}

describe.skipIf(missing('tmux'))('the key', () => {
  test('shows and hides one process, and gives the layout back', async () => {
    const tmux = await stage({ columns: 240 });
    tmux.run('split-window', '-dh', '-l', '50', 'sh', ';', 'split-window', '-dv', '-l', '9', 'sh');
    const before = tmux.first.format(LAYOUT);
    const copilot = await opened(tmux);
    expect(tmux.client.activePane()).toBe(copilot.id);
    tmux.run('resize-pane', '-t', copilot.id, '-x', '61');
    const shown = copilot.format(GEOMETRY);

    await tmux.keyTo(tmux.first);
    expect(tmux.first.format(LAYOUT)).toBe(before);
    expect(tmux.first.format('#{session_windows}')).toBe('1');
    await tmux.keyTo(copilot);
    expect(copilot.format(GEOMETRY)).toBe(shown);
    expect(tmux.run('list-sessions').split('\n')).toHaveLength(1);
    tmux.client.type('folder\r');
    await copilot.waitFor(`in ${tmux.home}.`);
    expect((await tmux.copilot()).pid).toBe(copilot.pid);
  });

  test.each([
    [140, '84,0 56x40'],
    [139, '0,20 139x20'],
  ])('at %i columns puts the copilot at %s', async (columns, geometry) => {
    expect((await opened(await stage({ columns }))).format(GEOMETRY)).toBe(geometry);
  });

  test.each([
    [163, 'a b#{x}'],
    [100, 'ends;'],
    [100, 'plain'],
  ])('at %i columns in the folder %s, leaves tmux as `open` does', async (columns, name) => {
    const tmux = await stage({ columns, rc: `mkdir '${name}'; cd '${name}'` });
    async function stateWith(copilot) {
      copilot.enter('folder');
      await copilot.waitFor(`in ${join(tmux.home, name)}.`);
      await expect.poll(() => copilot.format('#{@panemate_lock}')).toBe('');
      const options = tmux.run('show-options', '-p', '-t', copilot.id).replace(/^@panemate_opener.*\n/m, '');
      const state = [options, copilot.format(`${GEOMETRY} #{pane_active} #{pane_start_command}`)];
      copilot.enter('quit');
      await expect.poll(tmux.copilotIds).toEqual([]);
      return state;
    }
    const byKey = await stateWith(await opened(tmux));
    await tmux.open();
    expect(byKey).toEqual(await stateWith(await tmux.copilot()));
  });

  test('goes below once the window has become narrow', async () => {
    const tmux = await stage();
    const copilot = await opened(tmux);
    await tmux.keyTo(tmux.first);
    tmux.client.resize(100, 41);
    await expect.poll(() => tmux.first.format('#{pane_width}')).toBe('100');
    await tmux.keyTo(copilot);
    expect(copilot.format(GEOMETRY)).toBe('0,20 100x20');
  });

  test('moves to a copilot that shows, when pressed in the shell', async () => {
    const tmux = await stage();
    const copilot = await opened(tmux);
    tmux.run('select-pane', '-t', tmux.first.id);
    await tmux.keyTo(copilot);
    expect(tmux.paneIds()).toHaveLength(2);
  });

  test('zooms the shell again, on hiding and on quitting', async () => {
    const tmux = await stage();
    tmux.run('split-window', '-dv', '-l', '9', 'sh', ';', 'resize-pane', '-Z');
    const [layout, before] = [tmux.first.format(LAYOUT), tmux.state()];
    const copilot = await opened(tmux);
    await tmux.keyTo(tmux.first);
    expect(tmux.first.format(LAYOUT)).toBe(layout);
    await tmux.keyTo(copilot);
    copilot.enter('quit');
    await expect.poll(tmux.state).toEqual(before);
  });

  test('hides and shows a copilot that is itself zoomed', async () => {
    const tmux = await stage();
    const before = tmux.first.format(LAYOUT);
    const copilot = await opened(tmux);
    const shown = copilot.format(GEOMETRY);
    tmux.run('resize-pane', '-Z', '-t', copilot.id);
    await tmux.keyTo(tmux.first);
    expect(tmux.first.format(LAYOUT)).toBe(before);
    await tmux.keyTo(copilot);
    expect(copilot.format(GEOMETRY)).toBe(shown);
  });

  test.each([
    'set -g base-index 1; set -g pane-base-index 1; set -g renumber-windows on',
    'set -g remain-on-exit on; set -g pane-border-status top',
    'set -g default-shell /bin/false; set -g default-command false',
    'set -g destroy-unattached on; set -g exit-unattached on',
    'set -g synchronize-panes on',
  ])('works under `%s`', async (options) => {
    const tmux = await stage();
    tmux.run(...options.replaceAll(';', ' ;').split(' '));
    const before = tmux.state();
    const copilot = await opened(tmux);
    const shown = copilot.format(GEOMETRY);
    await tmux.keyTo(tmux.first);
    await tmux.keyTo(copilot);
    expect(copilot.format(GEOMETRY)).toBe(shown);
    tmux.client.type('quit\r');
    await expect.poll(tmux.state).toEqual(before);
    expect(tmux.first.history()).not.toContain('quit');
  });

  test('gives each pane a copilot of its own', async () => {
    const tmux = await stage();
    const one = await opened(tmux);
    const other = tmux.run('new-window', '-PF', '#{pane_id}', 'sh');
    tmux.client.pressKey();
    const two = await tmux.copilot(1);
    expect(two.history()).toContain(`for ${other} `);
    await tmux.keyTo(tmux.pane(other));
    expect(one.format('#{window_id}')).toBe(tmux.first.format('#{window_id}'));
  });

  test('a hidden copilot ends with its target, and one that shows stays', async () => {
    const tmux = await stage();
    const before = tmux.state();
    for (const hidden of [true, false]) {
      const target = tmux.pane(tmux.run('split-window', '-PF', '#{pane_id}', 'sh'));
      const copilot = await opened(tmux);
      if (hidden) await tmux.keyTo(target);
      tmux.run('kill-pane', '-t', target.id);
      process.kill(copilot.pid, 'SIGUSR2');
      if (hidden) await expect.poll(() => isAlive(copilot.pid)).toBe(false);
      else {
        await copilot.waitFor('still here');
        copilot.enter('quit');
      }
      await expect.poll(tmux.state).toEqual(before);
    }
  });

  test('a client that attaches to a hidden copilot lands in its shell', async () => {
    const tmux = await stage();
    const copilot = await opened(tmux);
    await tmux.keyTo(tmux.first);
    tmux.run('detach-client', '-s', tmux.first.format('#{session_id}'));
    await expect.poll(tmux.client.activePane).toBe('');
    const client = await tmux.attach();
    await expect.poll(client.activePane).toBe(tmux.first.id);
    client.pressKey();
    await expect.poll(client.activePane).toBe(copilot.id);
  });

  test('keeps the last words of a driver that failed, until the key closes them', async () => {
    const tmux = await stage();
    const layout = tmux.first.format(LAYOUT);
    const copilot = await opened(tmux);
    copilot.enter('crash');
    await expect.poll(() => copilot.format('#{@panemate_state}')).toBe('failed');
    await copilot.waitFor(/the driver broke\s+The copilot stopped \(status 1\)/);
    await tmux.keyTo(tmux.first);
    expect(tmux.first.format(LAYOUT)).toBe(layout);
    expect((await opened(tmux)).pid).not.toBe(copilot.pid);
  });

  test('says so when there is no room', async () => {
    const tmux = await stage({ columns: 28 });
    tmux.client.pressKey();
    await expect.poll(tmux.client.printed).toContain('There is no room');
    expect(tmux.paneIds()).toHaveLength(1);
  });

  test("finds a version manager's Node when the one it knew has gone", async () => {
    const tmux = await stage();
    const bin = join(tmux.home, '.nvm/versions/node/v22.0.0/bin');
    mkdirSync(bin, { recursive: true });
    symlinkSync(process.execPath, join(bin, 'node'));
    const tools = join(tmux.home, 'tools');
    mkdirSync(tools);
    symlinkSync(which('tmux'), join(tools, 'tmux'));
    tmux.run('set-option', '-g', '@panemate_node', '/gone/node', ';', 'set-environment', '-g', 'PATH', tools);
    expect((await opened(tmux)).history()).toContain(`for ${tmux.first.id} `);
  });
});
