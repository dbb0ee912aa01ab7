import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/home.js';
import { ROOT } from '../support/programs.js';

const check = (files) =>
  spawnSync(process.execPath, [join(ROOT, 'scripts/check-imports.js'), scratchFolder(files)], { encoding: 'utf8' });

test('passes imports that point down', () => {
  const { status, stdout } = check({
    'src/index.ts': "export { a } from './cli/a.js';",
    'src/cli/a.ts': "import { t } from '../../tools/t.js';\nimport type { C } from '../core/c.js';",
    'tools/t.ts': "import { c } from '../src/core/c.js';",
    'src/core/c.ts': '',
  });
  expect([status, stdout]).toEqual([0, expect.stringContaining('4 files')]);
});

test.each([
  ['an upward import', { 'src/core/a.ts': "import { b } from '../ui/b.js';" }, 'src/core/a.ts imports src/ui/b.ts'],
  ['a type import', { 'src/core/a.ts': "import type {\n B,\n} from '../ui/b.js';" }, 'src/core may not use'],
  ['a dynamic import', { 'src/ui/a.ts': "await import('../cli/b.js');" }, 'src/ui may not use'],
  ['a part beside it', { 'src/web/a.ts': "export * from '../files/b.js';" }, 'src/web may not use'],
  ['a tool that reaches further', { 'tools/a.ts': "import '../src/config/b.js';" }, 'tools may not use'],
  ['the loop in the command line', { 'src/cli/a.ts': "import { b } from '../agent/b.js';" }, 'src/cli may not use'],
  [
    'a surface that goes past the interface',
    { 'src/ui/a.ts': "import { b } from '../session/b.js';" },
    'src/ui may not',
  ],
  [
    'one feature in another',
    { 'src/features/a/a.ts': "import { b } from '../b/b.js';", 'src/features/b/b.ts': '' },
    'src/features/a may not use',
  ],
  ['a bare import', { 'src/ui/a.ts': "import './b.js';" }, 'has a bare import'],
  ['a second assembly', { 'src/eval/a.ts': 'new Conversation({})' }, 'is for openSession'],
  ['a card that goes round the gate', { 'src/fix/a.ts': 'approvals.present(card)' }, 'is for the Gate'],
  ["the process's environment in a session", { 'src/agent/a.ts': 'currentEnvironment()' }, "where the session's"],
  ['a second process runner', { 'src/ui/a.ts': "import { spawn } from 'node:child_process';" }, 'starts programs'],
  ['a second runner that loads late', { 'tools/a.ts': "await import('execa');" }, 'starts programs'],
  ['a second pseudo-terminal', { 'src/terminal/a.ts': "await import('node-pty');" }, 'starts programs'],
  ['an unknown part', { 'src/utils/a.ts': '' }, 'src/utils/a.ts is in no known part'],
  [
    'a cycle',
    { 'src/ui/a.ts': "import './b.js';", 'src/ui/b.ts': "import './a.js';" },
    'Cycle: src/ui/a.ts -> src/ui/b.ts -> src/ui/a.ts',
  ],
])('fails on %s', (_, files, message) => {
  const { status, stderr } = check(files);
  expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
});
