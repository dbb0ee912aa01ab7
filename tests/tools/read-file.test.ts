import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { converse } from '../support/conversation.js';
import { calls, says } from '../support/scripted-ollama.js';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const files = {
  'five.txt': 'a\r\nb\r\n\tc\r\nd\r\ne',
  'latin.txt': Buffer.from('café au lait\n', 'latin1'),
  'wide.txt': Buffer.from('\ufeffnaïve\n', 'utf16le'),
  'old-mac.txt': 'a\rb\r',
  'empty.txt': '',
  'long.txt': 'some words\n'.repeat(50_000),
  'minified.js': 'x'.repeat(1_000_000),
  'image.png': Buffer.from(PIXEL, 'base64'),
  'code.wasm': Buffer.from('\0asm\x01\0\0\0'),
  'long.py': Array.from({ length: 99 }, (_, index) => `def f${index}():\n${'    pass\n'.repeat(20)}`).join(''),
  'folder/config.yml': '',
  'folder/inner': '',
};

test.each([
  [{ path: 'five.txt' }, 'ok', /^a\nb\n\tc\nd\ne$/],
  [{ path: 'five.txt', start_line: 2, end_line: 3 }, 'ok', /^b\n\tc$/],
  [{ path: 'five.txt', start_line: 0, end_line: -1 }, 'ok', /^a\n[\s\S]*e$/],
  [{ path: 'latin.txt' }, 'ok', /^café au lait$/],
  [{ path: 'wide.txt' }, 'ok', /^naïve$/],
  [{ path: 'old-mac.txt', start_line: 2 }, 'ok', /^b$/],
  [{ path: 'empty.txt' }, 'ok', /is empty/],
  [
    { path: 'long.txt' },
    'ok',
    /^(some words\n){100,2000}\[Lines 1 to \d+\. For more, read again with start_line \d+\.\]$/,
  ],
  [{ path: 'minified.js' }, 'ok', /^x{1000,20000} \[the rest of this long line is cut\]$/],
  [{ path: 'five.txt', start_line: 9 }, 'error', /only 5 lines/],
  [{ path: 'five.txt', start_line: 3, end_line: 2 }, 'error', /comes before/],
  [{ path: 'image.png' }, 'ok', /^\[picture \w+\]$/],
  [{ path: 'code.wasm' }, 'error', /binary file of 8 bytes \(WASM, application\/wasm\)/],
  [{ path: 'folder' }, 'error', /is a folder/],
  [{ path: 'pipe' }, 'error', /not an ordinary file/],
  [{ path: 'long.py' }, 'ok', /^def f0[\s\S]*Outline of the rest[\s\S]*\n2059: def f98\(\)$/],
  [{ path: 'folder/absent' }, 'error', /no such file.* folder\/ holds config\.yml, inner\.$/],
  [{ path: 'fvie.txt' }, 'error', /Did you mean five\.txt\?$/],
  [{ path: 'floder/inner' }, 'error', /Did you mean folder\/inner\?$/],
  [{ path: 'path/to/config.yaml' }, 'error', /Did you mean folder\/config\.yml\?$/],
])('read_file %o', async (args, status, output) => {
  const { conversation, cwd, of, cards } = await converse([calls('read_file', args), says('Read.')], {
    project: files,
  });
  execFileSync('mkfifo', ['pipe'], { cwd });
  await conversation.send('go');
  expect(of('tool_result')).toMatchObject([{ status, output: expect.stringMatching(output) }]);
  expect(cards()).toEqual([]);
});
