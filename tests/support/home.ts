import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';

/** A folder that is removed when the test ends. It is under /tmp because a socket's path must be short. */
export function scratchFolder(files = {}) {
  const folder = realpathSync(mkdtempSync('/tmp/pm-'));
  // A shell that is hung up on may still write its history there.
  onTestFinished(() => vi.waitFor(() => rmSync(folder, { recursive: true, force: true }), { timeout: 10_000 }));
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** An empty home, and an environment that holds nothing of the developer's but the PATH. */
export function testHome(files = {}) {
  const home = scratchFolder(files);
  const env = {
    HOME: home,
    PATH: process.env.PATH,
    LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
    TERM: 'xterm-256color',
    TMPDIR: home,
    TMUX_TMPDIR: home,
    XDG_RUNTIME_DIR: home,
    // No test may reach the developer's own Ollama by the default address.
    OLLAMA_HOST: '127.0.0.1:1',
  };
  return { home, env };
}
