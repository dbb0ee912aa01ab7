import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectServerFile } from '../../src/mcp/locations.js';
import { readServerFile } from '../../src/mcp/server-file.js';
import { qualifiedName } from '../../src/mcp/server-tool.js';
import { scratchFolder } from '../support/home.js';
import { declaring } from './servers.js';

const read = (content) => readServerFile(join(scratchFolder({ 'mcp.json': content }), 'mcp.json'));
const good = { type: 'http', url: 'http://localhost/a//b' };
const CLEAN = declaring({ good, local: { command: 'serve', args: ['/*', '8080'] } });

test.each([
  ['a BOM and CRLF', `\ufeff${CLEAN.replaceAll('\n', ' \r\n')}`],
  ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
  ['no-break spaces', CLEAN.replaceAll(' ', '\u00a0')],
  ['comments and a last comma', `// It's mine\n${CLEAN.replace('"8080"', '"8080", /* the port */')}`],
  ['a code fence', `\`\`\`json\n${CLEAN}\n\`\`\``],
  [
    'other spellings',
    CLEAN.replace('"8080"', '8080').replace('"http"', '"Streamable-HTTP"').replace('serve"', 'serve "'),
  ],
  ["another client's keys", CLEAN.replace('"command"', '"autoApprove": [], "command"')],
])('a file with %s reads as a clean one', (_, content) => {
  expect(read(content)).toMatchObject({
    servers: [good, { name: 'local', command: 'serve', args: ['/*', '8080'] }],
    faults: [],
  });
});

test.each([
  [{ comand: 'a' }, /mcp\.json: there is no key `mcpServers\.bad\.comand`\. Did you mean `command`/],
  [{ serverUrl: 'a' }, /Did you mean `url`/],
  [{ type: 'htpp', url: 'a' }, /`mcpServers\.bad\.type` cannot be "htpp"\. Did you mean "http"/],
  [{ command: 'a', args: 'hush' }, /^(?!.*hush).*`mcpServers\.bad\.args` is wrong/],
  [{ command: 'a', url: 'b' }, /and not both/],
  [{ type: 'http', command: 'a' }, /needs a `url`/],
  ['npx a', /`mcpServers\.bad` is wrong/],
])('the entry %j is named and left out, and its neighbour stays', (bad, message) => {
  const { servers, faults } = read(declaring({ bad, good, off: { ...good, disabled: true } }));
  expect(servers.map(({ name }) => name)).toEqual(['good']);
  expect(faults[0]).toMatch(message);
});

test.each([
  ['{"servers": {}}', /no key `servers`\. Did you mean `mcpServers`/],
  ['[]', /write it as/],
  [CLEAN.replace('"serve"', "'serve'"), /mcp\.json, near line 8/],
  [' '.repeat(1_000_001), /over 1 MB/],
])('unusable file %# is refused', (content, message) => {
  expect(() => read(content)).toThrow(message);
});

test('a link to a device is not read', () => {
  const path = join(scratchFolder(), '.mcp.json');
  symlinkSync('/dev/null', path);
  expect(() => readServerFile(path)).toThrow('not an ordinary file');
});

test("a project's file is looked for up to the top of its repository", () => {
  const top = scratchFolder({ '.mcp.json': '', 'a/.git/HEAD': '', 'b/.git/HEAD': '', 'b/.mcp.json': '' });
  const found = ['.', 'a/src', 'b/src', 'plain'].map((folder) => projectServerFile(join(top, folder)));
  expect(found).toEqual([join(top, '.mcp.json'), undefined, join(top, 'b/.mcp.json'), undefined]);
});

test('names fit every provider, and long ones stay apart', () => {
  const names = ['a', 'b'].map((end) => qualifiedName('1 my.server', 'x'.repeat(80) + end));
  for (const name of names) expect(name).toMatch(/^_1_my_server__[\w-]{50}$/);
  expect(names[0]).not.toBe(names[1]);
});
