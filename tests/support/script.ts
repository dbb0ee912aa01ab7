import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { onTestFinished } from 'vitest';
import { scratchFolder } from './home.js';

const root = join(import.meta.dirname, '../..');

/** Compiles a program that imports from `./src`. The result starts it, under a limit on file size if one is given. */
export function script(contents: string) {
  const outfile = join(scratchFolder(), 'script.cjs');
  const stdin = { contents, resolveDir: root };
  const alias = { 'when-exit': join(root, 'src/system/when-exit.ts') };
  buildSync({ stdin, outfile, alias, bundle: true, platform: 'node', external: ['@napi-rs/xattr'], logLevel: 'error' });
  return (args: string[] = [], { maxBlocks = 'unlimited' } = {}) => {
    const child = spawn('sh', ['-c', `ulimit -f ${maxBlocks}; exec "$@"`, 'sh', process.execPath, outfile, ...args], {
      env: { NODE_PATH: join(root, 'node_modules') },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    let output = '';
    child.stdout.on('data', (chunk) => {
      output += chunk;
    });
    return { child, spoke: once(child.stdout, 'data'), ended: once(child, 'close').then(() => output.trim()) };
  };
}
