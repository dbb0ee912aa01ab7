import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { installProgram } from '../../../src/setup/programs/install-program.js';
import { pathAdditions } from '../../../src/setup/programs/program-path.js';
import { serve } from '../../support/loopback.js';
import { missing, which } from '../../support/programs.js';
import { programFolder, setupContext } from '../../support/setup.js';

const places = (path) => `f=${path}; mkdir -p "\${f%/*}"; printf '#!/bin/sh\\necho %s\\n' "$*" > "$f"; chmod +x "$f"`;
const MANAGERS = {
  brew: places('"${0%/*}/$2"'),
  micromamba: places('"$4/bin/$8"'),
  conda: places('"$4/bin/$8"'),
  pixi: places('"$PIXI_HOME/envs/$5/bin/$5"'),
};

function runLater(program, { environment }) {
  const PATH = [environment.PATH, ...pathAdditions(environment)].join(':');
  return execFileSync(program, { env: { PATH }, encoding: 'utf8' });
}

test.each([
  ['brew', /^install tmux/],
  ['micromamba', /--override-channels -c conda-forge tmux/],
  ['conda', /--override-channels -c conda-forge tmux/],
  ['pixi', /^global install --channel conda-forge tmux/],
])('what %s installs is found by a later run', async (manager, askedWith) => {
  const context = setupContext({ env: { PATH: programFolder({ [manager]: MANAGERS[manager] }) } });
  await installProgram('tmux', context);
  expect(runLater('tmux', context)).toMatch(askedWith);
});

test('tells why one manager failed, and offers the next', async () => {
  const context = setupContext({ env: { PATH: programFolder({ ...MANAGERS, brew: 'echo no bottle >&2; exit 1' }) } });
  await installProgram('tmux', context);
  expect(context.told.join('\n')).toMatch(/Homebrew\?\nbrew failed: no bottle\n.*micromamba\?\nInstalled/);
});

test.each([
  ['the offer is declined', MANAGERS, false],
  ['there is no manager', {}, true],
])('installs nothing when %s', async (_, managers, accepts) => {
  const context = setupContext({ accepts, env: { PATH: programFolder(managers) } });
  await expect(installProgram('tmux', context)).rejects.toThrow('sudo apt install tmux');
  expect(existsSync(join(context.home, '.local'))).toBe(false);
});

describe.skipIf(missing('tar', 'gzip', 'zstd'))("Ollama's own release", () => {
  const isMac = process.platform === 'darwin';
  const stem = isMac ? 'ollama-darwin' : `ollama-linux-${process.arch === 'x64' ? 'amd64' : process.arch}`;

  async function releaseContext(ending, { programs = ['tar', 'gzip', 'zstd'], isTampered = false } = {}) {
    const content = programFolder({ [isMac ? 'ollama' : 'bin/ollama']: 'echo released' });
    const tar = execFileSync('tar', ['-cf', '-', '-C', content, '.']);
    const archive = execFileSync(ending === 'tgz' ? 'gzip' : 'zstd', { input: tar });
    const sum = createHash('sha256')
      .update(isTampered ? 'other' : archive)
      .digest('hex');
    const files = {
      '/sha256sum.txt': `${'0'.repeat(64)}  ./${stem}-rocm.${ending}\n${sum}  ./${stem}.${ending}\n`,
      [`/${stem}.${ending}`]: archive,
    };
    const { url } = await serve((request, response) => response.end(files[request.url]));
    const PATH = programFolder(Object.fromEntries(programs.map((name) => [name, `exec ${which(name)} "$@"`])));
    return setupContext({ env: { PATH }, download: { ollama_release_url: url } });
  }

  test.each(isMac ? ['tgz'] : ['tgz', 'tar.zst'])('is unpacked from a %s', async (ending) => {
    const context = await releaseContext(ending);
    await installProgram('ollama', context);
    expect(runLater('ollama', context)).toBe('released\n');
  });

  test.each([
    ['tgz', { isTampered: true }, 'does not match its checksum'],
    ['tar.zst', { programs: ['tar'] }, 'Install zstd'],
  ])('is not installed from a %s with %j', async (ending, options, message) => {
    const context = await releaseContext(ending, options);
    await expect(installProgram('ollama', context)).rejects.toThrow('ollama.com/download');
    expect([context.told.at(-1), pathAdditions(context.environment)]).toEqual([expect.stringContaining(message), []]);
  });
});

test.each(['tmux', 'ollama'])('with `offline` on, %s is not offered', async (program) => {
  const context = setupContext({ offline: true, env: { PATH: programFolder(MANAGERS) } });
  await expect(installProgram(program, context)).rejects.toThrow(/`offline`.*Install it/);
  expect(context.told).toEqual([]);
});
