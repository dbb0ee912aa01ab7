import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { noBubblewrap } from '../sandbox/support.js';
import { commandLine } from '../support/cli.js';

describe.skipIf(noBubblewrap)('check --rehearse', () => {
  test('adds what the command did in a sandbox, which plain check does not', async () => {
    const { run, home } = await commandLine([], { files: { 'a.txt': 'a' } });
    const command = 'mv -v a.txt b.txt';
    const json = async (...args) => JSON.parse((await run(['check', '--json', ...args])).stdout);
    const [plain, rehearsed, skipped, text] = await Promise.all([
      json('--', command),
      json('--rehearse', '--', command),
      json('--rehearse', '--', 'sudo true'),
      run(['check', '--rehearse', '--', command]),
    ]);
    const changes = [
      { path: join(home, 'a.txt'), kind: 'deleted' },
      { path: join(home, 'b.txt'), kind: 'created' },
    ];
    expect(plain).not.toHaveProperty('rehearsal');
    expect(rehearsed).toEqual({
      ...plain,
      rehearsal: { status: 'ran', exit_code: 0, output: expect.stringMatching(/^renamed/), changes, reason: null },
    });
    expect(skipped.rehearsal).toEqual({
      status: 'skipped',
      exit_code: null,
      output: '',
      changes: [],
      reason: 'sudo runs as another user',
    });
    expect(text.stdout).toContain('rehearsed: exit 0, 2 changes\n  deleted a.txt\n  created b.txt\n  | renamed');
    expect(existsSync(join(home, 'a.txt'))).toBe(true);
  });
});
