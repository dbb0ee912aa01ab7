import { execFile, execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect } from 'vitest';
import { attachClient } from '../../support/attached-client.js';
import { scratchFolder, writeFiles } from '../../support/home.js';
import { ROOT } from '../../support/programs.js';
import { startShell } from '../../support/shells.js';

/** With these folders present, fish starts no job that reads every manual page. */
export const QUIET_FISH = {
  '.local/share/fish/generated_completions/.keep': '',
  '.cache/fish/generated_completions/.keep': '',
};

const [bundled] = buildSync({
  entryPoints: [join(ROOT, 'tests/terminal/copilot-pane/small-cli.ts')],
  bundle: true,
  format: 'esm',
  platform: 'node',
  write: false,
}).outputFiles;

/** panemate's shipped files around the small command line, in a folder whose name needs quoting everywhere. */
export function install() {
  const folder = join(scratchFolder(), `it's my "#{app}" [1] $x;`);
  writeFiles(folder, { 'package.json': '{"type":"module"}', 'bin/panemate.js': bundled.text });
  for (const name of ['shell', 'tmux.conf']) cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  const program = join(folder, 'bin/panemate.js');
  return {
    folder,
    program,
    loadingLine: (what) => execFileSync(process.execPath, [program, 'init', what], { encoding: 'utf8' }),
    cli: (env, ...args) =>
      new Promise((resolve) => {
        execFile(process.execPath, [program, ...args], { env }, (error, _, stderr) => {
          resolve({ status: error?.code ?? 0, stderr });
        });
      }),
  };
}

/** A tmux that has loaded the key, with a client attached. */
export async function stage({ app = install(), shell = 'sh', rc = '', columns = 160 } = {}) {
  const tmux = await startShell(shell, { hooks: false, rc, columns, config: app.loadingLine('tmux') });
  const client = await attachClient(tmux, { columns });
  return {
    ...tmux,
    ...observers(tmux),
    app,
    client,
    attach: () => attachClient(tmux, { columns }),
    open: (args = [], env = {}) => app.cli({ ...tmux.env, ...env }, 'open', ...args),
    /** Presses the key, and waits until the client is in that pane. */
    async keyTo(pane) {
      client.pressKey();
      await expect.poll(client.activePane).toBe(pane.id);
    },
  };
}

export function observers({ run, pane }) {
  const copilotIds = () => run('list-panes', '-aF', '#{pane_id}', '-f', '#{@panemate_state}').match(/%\d+/g) ?? [];
  return {
    copilotIds,
    async copilot(index = 0) {
      await expect.poll(() => copilotIds()[index]).toBeDefined();
      const found = pane(copilotIds()[index]);
      await found.waitFor(/driver \d+/);
      return { ...found, pid: Number(/driver (\d+)/.exec(found.history())[1]) };
    },
    /** Every session, window, pane, layout, zoom, focus and option that a copilot could disturb. */
    state() {
      const format =
        '#{session_name} #{window_layout} #{window_zoomed_flag} #{pane_id} #{pane_active} #{window_active}';
      const panes = run('list-panes', '-aF', `${format} #{@panemate_driver}#{@panemate_target}`);
      return [panes, ...['-s', '-g', '-gw', '-w'].map((scope) => run('show-options', scope)), run('show-hooks', '-g')];
    },
  };
}
