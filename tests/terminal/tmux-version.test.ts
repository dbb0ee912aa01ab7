import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Tmux } from '../../src/terminal/tmux.js';
import { assertSupported, rawPasteFlags, tmuxVersion } from '../../src/terminal/tmux-version.js';
import { scratchFolder } from '../support/home.js';

test('a paste gets -S from 3.7 on', () => {
  const versions = ['3.2a', 'next-3.6', '3.6b', '3.7-rc', '3.7', '3.7c', 'next-3.8', '3.10', '4.0', 'master'];
  expect(versions.filter((version) => rawPasteFlags(version).length === 0)).toEqual(['3.2a', 'next-3.6', '3.6b']);
});

test('a server that is too old is told the version needed', () => {
  for (const version of ['2.9a', '3.1c'])
    expect(() => assertSupported(version)).toThrow(`3.2 or later, and this is ${version}`);
  for (const version of ['3.2', '3.2a', '3.10', 'openbsd-7.8']) expect(() => assertSupported(version)).not.toThrow();
});

test('a reply arrives although the server keeps the output open', async () => {
  const folder = scratchFolder();
  // Like a server, the job outlives the client. It ends when the folder goes.
  const script = `#!/bin/sh\necho 3.1\nwhile [ -d ${folder} ]; do /bin/sleep 0.1; done &\n`;
  writeFileSync(join(folder, 'tmux'), script, { mode: 0o755 });
  expect(await tmuxVersion(new Tmux({ PATH: folder }))).toBe('3.1');
});
