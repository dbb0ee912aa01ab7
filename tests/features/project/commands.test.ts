import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { draftNotes } from '../../../src/features/project/init.js';
import { lastMessage } from '../../support/cli.js';
import { converse } from '../../support/conversation.js';
import { scratchFolder } from '../../support/home.js';
import { says } from '../../support/scripted-ollama.js';

const SHOP = {
  'package.json': '\ufeff{"scripts": {"test": "vitest", "build": "tsc", "other": "x"}}',
  'pnpm-lock.yaml': '',
  '.gitignore': 'dist\n.local',
  'dist/out.js': 'function built() {}',
  'src/app.ts': "import { addItem } from './cart/cart';\nexport function main() {\n  addItem();\n}\n",
  'src/cart/cart.ts': 'export class Cart {}\nexport function addItem() {}\nfunction helper() {}\n',
  'tests/cart.test.ts': 'function fixture() {}',
};
const { signal } = new AbortController();

async function pane(files, options = {}) {
  const session = await converse([says('Fine.')], { files, ...options });
  const run = (name, argument = '') => session.slash(`/${name} ${argument}`);
  return { ...session, run, path: join(session.home, 'PANEMATE.md') };
}

test('/init asks on an edit card, whatever is allowed, and the model then gets the file', async () => {
  const options = { flags: { yes: true, mode: 'auto' }, answers: ['decline', 'approve'] };
  const { run, path, cards, conversation, ollama } = await pane(SHOP, options);
  expect([await run('init'), existsSync(path)]).toEqual(['Nothing was written.', false]);
  expect(await run('init')).toMatch(/^Wrote/);
  const written = readFileSync(path, 'utf8');
  expect(cards()[1].proposal).toEqual({ kind: 'edit', path, after: written });
  expect(written).toContain('- TypeScript, pnpm\n');
  expect(written).toContain('- `pnpm install`\n- `pnpm run build`\n- `pnpm run test`\n\n');
  expect(written).toMatch(/- src\/ \(2 files\): cart\/\n[\s\S]*symbols\n\n- src\/cart\/cart\.ts: addItem, Cart\n/);
  await conversation.send('hi');
  expect(lastMessage(ollama.requests[0])).toContain(written.trim());
});

test('an existing PANEMATE.md is replaced only on request, and one that appears meanwhile asks again', async () => {
  const answers = [
    () => {
      writeFileSync(path, 'Mine.\n');
      return 'approve';
    },
    'decline',
    'approve',
  ];
  const { run, path, cards } = await pane(SHOP, { answers });
  await run('init');
  await expect(run('init')).rejects.toThrow(/\/init replace/);
  expect(readFileSync(path, 'utf8')).toBe('Mine.\n');
  await run('init', 'replace');
  expect(cards().map(({ proposal }) => proposal.before)).toEqual([undefined, 'Mine.\n', 'Mine.\n']);
  expect(readFileSync(path, 'utf8')).toContain('## Stack');
});

test('/init writes nothing in plan mode', async () => {
  const { run, path } = await pane(SHOP, { flags: { mode: 'plan' } });
  expect([await run('init'), existsSync(path)]).toEqual([expect.stringContaining('plan mode'), false]);
});

test.each([
  [{ 'Cargo.toml': '' }, ['cargo build', 'cargo test']],
  [{ 'pyproject.toml': '[tool.pytest]', 'uv.lock': '' }, ['uv sync', 'uv run pytest']],
  [{ Makefile: 'lint := x\r\nall test: a\r\n' }, ['make', 'make test']],
  [{ 'package.json': '{ broken' }, ['npm install']],
  [{ 'build.gradle.kts': '', gradlew: '' }, ['./gradlew build', './gradlew test']],
  [{ 'notes.txt': '' }, []],
])('the commands for %j', async (files, commands) => {
  const draft = await draftNotes(scratchFolder(files), signal);
  expect([...draft.matchAll(/`(.*)`/g)].map(([, command]) => command)).toEqual(commands);
});

test('/map outlines the code that git does not ignore, or one folder of it', async () => {
  const { run } = await pane(SHOP);
  const map = await run('map');
  expect(map).toContain('src/\n  app.ts: main\nsrc/cart/\n  cart.ts: addItem, Cart');
  expect(map).not.toMatch(/dist|built|fixture|helper/);
  expect(await run('map', 'src/cart')).not.toContain('main');
  await expect(run('map', 'package.json')).rejects.toThrow(/no folder package\.json/);
});

test('a name that is also a common word does not count as used', async () => {
  const files = {
    ...SHOP,
    'src/open.ts': 'export function open() {}',
    'src/a.ts': '// open it',
    'src/b.ts': 'x.open()',
  };
  expect(await draftNotes(scratchFolder(files), signal)).toContain('symbols\n\n- src/cart/cart.ts');
});

test('the map and the notes of a large project stay short, and keep its most used file', async () => {
  const user = (n) => [
    `part${n % 40}/sub${n % 17}/file${n}.py`,
    `from zcore import Engine\ndef step_${n}():\n  pass\n`,
  ];
  const files = {
    ...Object.fromEntries(Array.from({ length: 400 }, (_, n) => user(n))),
    'z/z/zcore.py': 'class Engine:',
  };
  const { run, home } = await pane(files);
  const [map, draft] = [await run('map'), await draftNotes(home, signal)];
  expect([map.length < 3000, draft.length <= 1600]).toEqual([true, true]);
  for (const text of [map, draft]) expect(text).toContain('zcore.py: Engine');
  expect(map).toContain('most used of 401 source files');
});
