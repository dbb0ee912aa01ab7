import type { Files } from './home.js';

export interface Failing {
  command: string;
  files: Files;
  /** What a model must be told to find the fault: its cause and its place. */
  clues: string[];
}

const sloppy = (number: number): string =>
  `int f${number}(int a, char *s) {\n  int spare${number};\n  if (a == s) return 1;\n  return a;\n}\n`;

/** Small projects with one fault each, for a real compiler, test runner and interpreter. */
export const FAILURES: readonly Failing[] = [
  {
    command: 'make -k',
    clues: ['m3.c:7', 'undeclared'],
    files: {
      Makefile: 'CFLAGS = -Wall -Wextra\napp: m1.o m2.o m3.o m4.o m5.o\n\t$(CC) -o $@ $^\n',
      ...Object.fromEntries([1, 2, 4, 5].map((number) => [`m${number}.c`, sloppy(number)])),
      'm3.c': `${sloppy(3)}int next(int total) {\n  return totl + 1;\n}\n`,
    },
  },
  {
    command: 'node --test --test-reporter tap sum.test.js',
    clues: ['sum.test.js:5', '5 !== 6'],
    files: {
      'sum.js':
        'function sum(all) {\n  return all.slice(1).reduce((a, b) => a + b, 0);\n}\nmodule.exports = { sum };\n',
      'sum.test.js': `const test = require('node:test');
const assert = require('node:assert');
const { sum } = require('./sum.js');
test('adds all', () => {
  assert.strictEqual(sum([1, 2, 3]), 6);
});
for (const n of [1, 2, 3, 4, 5, 6]) test('adds zero to ' + n, () => assert.equal(sum([0, n]), n));
`,
    },
  },
  {
    command: 'python3 -u load.py',
    clues: ['line 5', 'does not match format'],
    files: {
      'load.py': `import datetime
from concurrent.futures import ThreadPoolExecutor

def parse(day):
    return datetime.datetime.strptime(day, "%Y-%m-%d")

for part in range(12):
    print(f"read orders-{part}.csv")
with ThreadPoolExecutor() as pool:
    print(list(pool.map(parse, ["2024-01-02", "03/04/2024"])))
`,
    },
  },
];
