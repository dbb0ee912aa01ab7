import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { copyText } from '../../src/terminal/clipboard.js';
import { scratchFolder } from '../support/home.js';
import { missing } from '../support/programs.js';
import { startTmux } from '../support/tmux.js';

const TEXT = "-t é #{pane_id} $(date) 'a';\n\tb";
const RECORDS = '{ echo "${0##*/}" "$@"; /bin/cat; } > "$PATH/copied"';

/** A PATH with nothing but these scripts, since a test has no display to copy to. */
function pathWith(scripts) {
  const files = Object.entries(scripts).map(([name, body]) => [name, `#!/bin/sh\n${body}\n`]);
  const folder = scratchFolder(Object.fromEntries(files));
  for (const [name] of files) chmodSync(join(folder, name), 0o700);
  return folder;
}

describe.skipIf(missing('tmux'))('in tmux', () => {
  test('the buffer gets the exact text', async () => {
    const { env, run } = startTmux({ command: ['cat'] });
    const PATH = `${pathWith({ pbcopy: 'exit 1' })}:${env.PATH}`;
    expect(await copyText(TEXT, { ...env, PATH })).toBe('the tmux buffer');
    expect(run('show-buffer')).toBe(TEXT);
  });
});

test.each([
  [{ pbcopy: RECORDS }, {}, 'pbcopy'],
  [{ 'wl-copy': RECORDS, xclip: RECORDS }, { WAYLAND_DISPLAY: 'w', DISPLAY: 'x' }, 'wl-copy'],
  [{ 'wl-copy': RECORDS, xclip: RECORDS }, { DISPLAY: 'x' }, 'xclip -selection clipboard'],
  [{ xclip: 'exit 1', xsel: RECORDS }, { DISPLAY: 'x' }, 'xsel --clipboard --input'],
  [{ xclip: 'exec /bin/sleep 600', xsel: RECORDS }, { DISPLAY: 'x' }, 'xsel --clipboard --input'],
])('the first program that works takes it (%#)', async (scripts, displays, call) => {
  const PATH = pathWith(scripts);
  expect(await copyText(TEXT, { PATH, ...displays })).toBe('the clipboard');
  expect(readFileSync(join(PATH, 'copied'), 'utf8')).toBe(`${call}\n${TEXT}`);
});

test('with nowhere to copy to, it says what to install', async () => {
  await expect(copyText(TEXT, { PATH: pathWith({ xclip: RECORDS }) })).rejects.toThrow(
    'install wl-copy, xclip or xsel',
  );
});
