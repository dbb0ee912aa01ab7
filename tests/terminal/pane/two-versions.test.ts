import { execFileSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { missing } from '../../support/programs.js';
import { startShell } from '../../support/shells.js';
import { attachTo, finished } from './attached.js';

/** The first is the server. CI has a second on the PATH while it tries another version than the system's. */
const installed = process.env.PATH.split(delimiter)
  .map((folder) => join(folder, 'tmux'))
  .filter(existsSync);
const clients = [...new Set(installed.map((file) => realpathSync(file)))].map((file) => [
  execFileSync(file, ['-V'], { encoding: 'utf8' }).trim(),
  dirname(file),
]);

test.skipIf(missing('tmux') || process.platform !== 'linux').each(clients)(
  'a command runs by a client of %s',
  async (_, folder) => {
    const tmux = await startShell('bash');
    const { run } = await attachTo({ ...tmux, env: { ...tmux.env, PATH: folder } });
    expect(await run('echo through')).toMatchObject(finished('through\n'));
  },
);
