import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFailed, onTestFinished } from 'vitest';
import { padsCapture, rawPasteFlags } from '../../src/terminal/tmux-version.js';
import { testHome } from './home.js';

/**
 * A tmux server with its own socket and home, whose first pane runs `command` (an argument list) in that home.
 * `env` of the result is what a program in that pane would have. For the default of rehearsing, give `env` an empty
 * `PANEMATE_REHEARSE`.
 */
export function startTmux({ command, files = {}, env: extraEnv = {}, columns = 160, rows = 40, config = '' }) {
  const { home, env: homeEnv } = testHome({ '.tmux.conf': config, ...files });
  const serverEnv = { ...homeEnv, PANEMATE_REHEARSE: 'off', ...extraEnv };
  const socket = join(home, 'tmux.sock');
  const runWithInput = (input, args) =>
    execFileSync('tmux', ['-u', '-S', socket, ...args], { env: serverEnv, input, encoding: 'utf8' }).replace(/\n$/, '');
  const run = (...args) => runWithInput('', args);

  const size = ['-x', String(columns), '-y', String(rows)];
  const format = '#{pane_id} #{pid} #{version}';
  const started = run(
    '-f',
    join(home, '.tmux.conf'),
    'new-session',
    '-d',
    ...size,
    '-c',
    home,
    '-PF',
    format,
    ...command,
  );
  const [firstPane, serverPid, version] = started.split(' ');
  const paste = ['paste-buffer', '-dr', ...rawPasteFlags(version), '-b', 'typed'];

  const unpadded = (text) => (padsCapture(version) ? text.replace(/ {2,}$/gm, '') : text);

  function pane(id) {
    const screen = () => unpadded(run('capture-pane', '-p', '-J', '-t', id));
    const history = () => unpadded(run('capture-pane', '-p', '-J', '-S', '-', '-t', id));
    const type = (text) => {
      runWithInput(text, ['load-buffer', '-b', 'typed', '-', ';', ...paste, '-t', id]);
    };
    return {
      id,
      screen,
      history,
      type,
      enter: (line) => type(`${line}\r`),
      press: (...keys) => run('send-keys', '-t', id, ...keys),
      format: (template) => run('display-message', '-p', '-t', id, template),
      waitFor: (textOrPattern) => expect.poll(history).toMatch(textOrPattern),
    };
  }
  const paneIds = () => run('list-panes', '-a', '-F', '#{pane_id}').split('\n');

  let lastScreens = '';
  onTestFinished(({ task }) => {
    const alive = spawnSync('tmux', ['-S', socket, 'has-session']).status === 0;
    if (alive && task.result?.state === 'fail') {
      lastScreens = paneIds()
        .map((id) => `--- pane ${id}\n${pane(id).screen().trimEnd()}`)
        .join('\n');
    }
    spawnSync('tmux', ['-S', socket, 'kill-server']);
  });
  onTestFailed(() => console.error(lastScreens));

  const env = { ...serverEnv, TMUX: `${socket},${serverPid},0`, TMUX_PANE: firstPane };
  return { home, env, socket, run, pane, paneIds, first: pane(firstPane) };
}
