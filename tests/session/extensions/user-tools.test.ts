import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { getToolHandler } from '../../../src/registry/registry.js';
import { compiled } from '../../../src/session/extensions/user-tools/compile.js';
import { commandLine } from '../../support/cli.js';
import { converseExtended } from '../../support/extensions.js';
import { guideFiles } from '../../support/guide.js';
import { scratchFolder, writeFiles } from '../../support/home.js';
import { calls, says } from '../../support/scripted-ollama.js';

const inToolsFolder = (files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`.config/panemate/tools/${name}`, text]));

const toolFile = (name, output = "'hi'", after = '') => `import { tool } from 'panemate';
import { z } from 'zod';
export class A {
  @tool({ name: '${name}', description: 'For a test.', schema: z.object({ to: z.email().optional() }) })
  run() { return { action: 'result', output: ${output} }; }
}
${after}`;

test("the built command loads the guide's example with nothing installed, and tells of a broken neighbour", async () => {
  const files = inToolsFolder({ ...guideFiles(), 'broken.ts': '\nconst = 1;' });
  const { ask, ollama } = await commandLine([calls('free_port', { port: '8080' }), says('Done.')], { files });
  const { status, of } = await ask(['--tools', 'free_port', 'what is on 8080?']);
  expect(status).toBe(3);
  expect(of('proposal')).toMatchObject([{ kind: 'command', command: 'lsof -nP -iTCP:8080 -sTCP:LISTEN' }]);
  expect(of('notice')).toMatchObject([{ message: expect.stringMatching(/tools\/broken\.ts, line 2: /) }]);
  expect(ollama.requests[0].tools[0].function.parameters).toMatchObject({
    properties: { port: { type: 'integer', description: 'The TCP port' } },
    required: ['port'],
  });

  const missing = await ask(['--tools', 'broken', 'go']);
  expect([missing.status, missing.stdout]).toEqual([2, expect.stringContaining('broken.ts, line 2')]);
});

test('what a tool prints stays out of the events', async () => {
  const noisy = toolFile('noisy', "String(console.log('running'))", "process.stdout.write('loaded\\n');");
  const files = inToolsFolder({ 'noisy.ts': noisy });
  const { ask } = await commandLine([calls('noisy', {}), says('Done.')], { files });
  const { events, stderr } = await ask(['--yes', '--tools', 'noisy', 'go']);
  expect([events.at(-1).type, stderr]).toEqual(['done', expect.stringContaining('loaded\nrunning\n')]);
});

test('each broken file is named with its line, and the others work', async () => {
  const files = inToolsFolder({
    'tsconfig.json': '{"compilerOptions": {"experimentalDecorators": true}}',
    'a-plain.js': toolFile('plain'),
    'b-shares.mts': `import { word } from './_words.js';\n${toolFile('shares', 'word + import.meta.url')}`,
    '_words.ts': "export const word: string = await Promise.resolve('shared ');",
    'c-windows.ts': `\ufeff${toolFile('windows').replaceAll('\n', '\r\n')}`,
    'd-import.ts': "\nimport pad from 'left-pad';\npad();",
    'e-throws.ts': toolFile('half_loaded', "''", "\nthrow new Error('no luck');"),
    'f-taken.ts': toolFile('read_file'),
    'g-export.ts': "import { tools } from 'panemate';\ntools();",
    'h-empty.ts': '',
    'i-helper.ts': "import './lib/bad.js';",
    'lib/bad.ts': '\n\nJSON.parse("{");',
    'notes.txt': 'not code',
  });
  const { notices, call, slash, offered } = await converseExtended({ files });
  expect(notices()).toEqual(
    [
      /d-import\.ts, line 2: Could not resolve "left-pad"/,
      /e-throws\.ts, line 8: no luck/,
      /f-taken\.ts, line [3-5]: There is a tool named read_file already/,
      /g-export\.ts, line 1: No matching export/,
      /h-empty\.ts: it has no @tool/,
      /tools\/lib\/bad\.ts, line 3: /,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(getToolHandler('half_loaded')).toBeUndefined();
  expect((await call('shares', {}, 'Use shares.')).output).toMatch(/^shared file:.*tools\/b-shares\.mts$/);
  expect(offered()).not.toContain('plain');
  await call('request_tools', { group: 'plain' });
  expect(await call('plain', { to: 'nobody' })).toMatchObject({
    status: 'error',
    output: expect.stringMatching(/email/),
  });
  expect(await slash('/tools')).toMatch(
    /has: run_command.*plain \(a-plain\.js\).*\n\nIt can ask for: .*windows \(c-windows\.ts\).*no luck/s,
  );
});

test('a file is compiled again only when it, or one that it imports, has changed', async () => {
  const folder = scratchFolder({ 'a.ts': "export { n } from './b.js';", 'b.ts': 'export const n = 1;' });
  const compile = () => compiled(join(folder, 'a.ts'), join(folder, 'cache'));
  const { ino } = statSync(await compile());
  expect(statSync(await compile()).ino).toBe(ino);
  writeFiles(folder, { 'b.ts': 'export const n = 22;' });
  expect((await import(await compile())).n).toBe(22);
});

test('with no tools nothing is compiled, and a cache that cannot be written is a notice', async () => {
  const { home, notices } = await converseExtended({ files: inToolsFolder({ 'README.md': '' }) });
  expect([notices(), existsSync(join(home, '.cache'))]).toEqual([[], false]);
  expect(readdirSync(join(home, '.config/panemate'))).toEqual(['tools']);

  const blocked = await converseExtended({ files: { ...inToolsFolder({ 'a.ts': toolFile('a') }), '.cache': '' } });
  expect(blocked.notices()).toEqual([expect.stringMatching(/not loaded.*\.cache\/panemate\/tools can be written/)]);
});
