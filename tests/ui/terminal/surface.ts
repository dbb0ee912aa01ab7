import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { buildSync } from 'esbuild';
import { expect, onTestFinished } from 'vitest';
import { scratchFolder } from '../../support/home.js';
import { ROOT } from '../../support/programs.js';
import { startTmux } from '../../support/tmux.js';

let bundled: string | undefined;

function programText() {
  bundled ??= buildSync({
    entryPoints: [join(ROOT, 'tests/ui/terminal/program.ts')],
    bundle: true,
    write: false,
    format: 'esm',
    platform: 'node',
    external: ['koffi'],
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  }).outputFiles[0].text;
  return bundled;
}

/** Starts the `pane` or the `printer` in real tmux. When it ends, the screen says whether the terminal is as it was. */
export async function startSurface(surface, { redirect = '', ...options } = {}) {
  const folder = scratchFolder({ 'program.mjs': programText() });
  const socketPath = join(folder, 'events.sock');
  const server = createServer().listen(socketPath);
  onTestFinished(() => void server.close());
  const script = `trap : INT; was=$(stty -g); "$@" ${redirect}; [ "$was" = "$(stty -g)" ] && echo restored; exec cat`;
  const command = ['sh', '-c', script, 'sh', process.execPath, join(folder, 'program.mjs'), socketPath, surface];
  const tmux = startTmux({ command, columns: 80, rows: 24, config: 'set -g status off', ...options });
  const [socket] = await once(server, 'connection');
  const reports = [];
  createInterface({ input: socket })
    .on('line', (line) => reports.push(JSON.parse(line)))
    .on('error', () => {});
  const emit = (...events) => socket.write(events.map((event) => `${JSON.stringify(event)}\n`).join(''));
  if (surface === 'pane') await tmux.first.waitFor('tiny:1b');
  return {
    ...tmux.first,
    tmux,
    emit,
    reported: (name) => reports.filter(([kind]) => kind === name).map(([, ...args]) => args),
    resize: (columns, rows = 24) => tmux.run('resize-window', '-x', String(columns), '-y', String(rows)),
    /** Resolves when the open card has begun to take keys. */
    cardIsReady: () =>
      expect.poll(tmux.first.screen).toMatch(surface === 'pane' ? 'waiting for your answer' : /\[n\] no.*\n ›/),
  };
}

/** An editor that shows its file, and then replaces it with a line read from the terminal. */
export const LINE_EDITOR = {
  files: { 'my editor': 'echo "editing <$(cat "$1")>"; read -r line; printf "%s\\n" "$line" > "$1"' },
  env: { EDITOR: 'sh "$HOME/my editor"' },
};
