import { expect, test } from 'vitest';
import { patch } from '../../../src/features/jobs/edit/patch.js';
import { splice } from '../../../src/features/jobs/edit/splice.js';

const PYTHON =
  'import os\n\nRATE = 2\n\n\ndef a(x):\n    # Why.\n    y = x + 1\n    return y\n\n\ndef b(x):\n    return x * RATE';
const JS = 'function a(x) {\n  const y = x + 1;\n  return y;\n}\n\nmodule.exports = { a };';
const YAML = 'web:\n  port: 80\ndb:\n  port: 5432\n  pool: 5';

function spliced(path, text, written, { from = 0, to, ...aim } = {}) {
  const lines = text.split('\n');
  const shown = [{ path, lines, from, to: to ?? lines.length }];
  return splice(shown, written.split('\n'), { adds: false, removes: false, ...aim })?.lines.join('\n');
}

test.each([
  ['all of it', PYTHON.replace('+ 1', '- 1'), ['+ 1', '- 1']],
  ['one line', '    y = x - 1', ['+ 1', '- 1']],
  ['one line, with no indentation', 'y = x - 1', ['+ 1', '- 1']],
  ['a function without its comment', 'def a(x):\n    y = x - 1\n    return y', ['+ 1', '- 1']],
  ['a function made shorter', 'def a(x):\n    # Why.\n    return 7', ['y = x + 1\n    return y', 'return 7']],
  ['a function with another body', 'def b(x):\n    print("no")', ['return x * RATE', 'print("no")']],
  ['two parts, and not what is between', 'RATE = 3\n\ndef b(x):\n    return x * RATE', ['= 2', '= 3']],
  ['a part, and a mark for the rest', 'RATE = 3\n# ... rest of the code', ['= 2', '= 3']],
  ['only the start of a function', 'def a(x, z=0):', ['a(x)', 'a(x, z=0)']],
])('a model may write %s', (_, written, [was, now]) => {
  expect(spliced('m.py', PYTHON, written)).toBe(PYTHON.replace(was, now));
});

test('an import goes to the others, though the model saw only a function', () => {
  const result = spliced('m.py', PYTHON, 'import math\n\ndef b(x):\n    return math.ceil(x * RATE)', { from: 11 });
  expect(result).toBe(PYTHON.replace('os\n', 'os\nimport math\n').replace('x * RATE', 'math.ceil(x * RATE)'));
});

test('what is added never takes the place of something like it', () => {
  const added = 'def c(x):\n    return x * 3';
  expect(spliced('m.py', PYTHON, added, { adds: true })).toBe(`${PYTHON}\n\n\n${added}`);
  expect(spliced('m.py', PYTHON, `import os\n\nRATE = 2\n\n\n${added}`, { adds: true })).toBe(
    PYTHON.replace('RATE = 2', `RATE = 2\n\n\n${added}`),
  );
  expect(spliced('list.txt', 'buy green tea', 'buy black tea', { adds: true })).toBe('buy green tea\nbuy black tea');
});

test('a function keeps its closing brace, and the lines after it', () => {
  expect(spliced('m.js', JS, 'function a(x) {\n  return x * 2;\n}')).toBe(
    JS.replace('const y = x + 1;\n  return y', 'return x * 2'),
  );
});

test('a line is removed only when that was asked for', () => {
  const without = YAML.replace('\n  pool: 5', '');
  expect(spliced('c.yaml', YAML, without, { removes: true })).toBe(without);
  expect(spliced('c.yaml', YAML, without)).toBe(YAML);
});

const JSON_TEXT = '{\n  "host": "a",\n  "port": 80,\n  "debug": true\n}';

test.each([
  ['c.yaml', YAML, 'db:\n  pool: 9', false, ['pool: 5', 'pool: 9']],
  ['c.yaml', YAML, 'db:\n  user: me', true, ['db:', 'db:\n  user: me']],
  ['c.json', JSON_TEXT, '{\n  "port": 81\n}', false, ['80', '81']],
  ['c.json', JSON_TEXT, '{\n  "debug": true,\n  "user": "me"\n}', true, ['true', 'true,\n  "user": "me"']],
  ['m.py', PYTHON, 'def b(x):\n    assert x, "none"', true, ['b(x):', 'b(x):\n    assert x, "none"']],
  ['m.js', JS, 'function a(x) {\n  console.log("in");\n}', true, ['(x) {', '(x) {\n  console.log("in");']],
  ['r.txt', 'a==2.0\nb==1.0', 'a==2.0\nc==1.0', true, ['2.0', '2.0\nc==1.0']],
  ['r.md', '# A\n\nOne.\nTwo.\nSix.\n\n## C', '# A\n\n## B\n\nNew.\n\n## C', true, ['## C', '## B\n\nNew.\n\n## C']],
  ['a.sh', '#!/bin/sh\ncd x\nmake\nls', '#!/bin/sh\nset -e\nls', false, ['cd x', 'set -e\ncd x']],
  ['m.py', PYTHON, 'def a(x):\n    return -y', false, ['return y', 'return -y']],
])('in %s, what the model passes over stays: case %#', (path, text, written, adds, [was, now]) => {
  expect(spliced(path, text, written, { adds, keeps: true })).toBe(text.replace(was, now));
});

test('tabs stay tabs', () => {
  expect(spliced('Makefile', 'all:\n\tcc a.c', 'all:\n    cc -O2 a.c')).toBe('all:\n\tcc -O2 a.c');
});

test('lines that fit two places, or none, are refused', () => {
  expect(spliced('c.yaml', YAML, '  port: 1')).toBeUndefined();
  expect(spliced('c.yaml', YAML, 'db:\n  port: 1')).toBe(YAML.replace('5432', '1'));
  expect(spliced('m.py', PYTHON, 'Sorry, I cannot.')).toBeUndefined();
});

test.each([
  ['with no margins', PYTHON, '- y = x + 1\n+ y = x - 1', ['+ 1', '- 1']],
  [
    'with headings and wrong numbers',
    PYTHON,
    '--- a/m.py\n+++ b/m.py\n@@ -1 +1 @@\n-RATE = 2\n+RATE = 3',
    ['= 2', '= 3'],
  ],
  ['that nests a line', PYTHON, '- return y\n+ if y:\n+     return y', ['return y', 'if y:\n        return y']],
  ['that adds below a line', PYTHON, ' def b(x):\n+    x = int(x)', ['b(x):', 'b(x):\n    x = int(x)']],
  ['that only adds an import', PYTHON, '+ import math', ['os\n', 'os\nimport math\n']],
  ['that misquotes the old line', PYTHON, '-    return x*RATES\n+    return x / RATE', ['x * RATE', 'x / RATE']],
  [
    'whose signs are on the wrong lines',
    PYTHON,
    'm.py\n- def b(x):\n    return x * RATE\n+\n def b(x):\n    return x / RATE',
    ['x * RATE', 'x / RATE'],
  ],
  ['that misquotes, and skips lines', PYTHON, ' def a(x):\n-    return z\n+    return -y', ['return y', 'return -y']],
  ['whose line is there twice', 'a:\n  n: 1\nb:\n  n: 1', ' b:\n-  n: 1\n+  n: 2', [/1$/, '2']],
  ['in blanks, for a file of tabs', 'f() {\n\tgo\n}', '- go\n+ if x\n+     go', ['go', 'if x\n\t\tgo']],
])('a diff %s is applied', (_, text, diff, [was, now]) => {
  const lines = text.split('\n');
  const shown = [{ path: 'm.py', lines, from: 0, to: lines.length }];
  expect(patch(shown, diff.split('\n')).lines.join('\n')).toBe(text.replace(was, now));
});

test('a block that is signed only on its first line is replaced whole', () => {
  const lines = ['class A:', '    def hours(self):', '        self.unit = "hour"', '        return self'];
  const block = (sign, unit) => [`${sign} def hours(self):`, `    self.unit = "${unit}"`, '    return self'];
  const diff = ['pkg/a.py', ...block('-', 'hour'), ...block('+', 'hours')];
  expect(patch([{ path: '/pkg/a.py', lines, from: 1, to: 4 }], diff).lines).toEqual(
    lines.with(2, '        self.unit = "hours"'),
  );
});

test('a diff of a part of a line changes that part', () => {
  const lines = ['for row in rows:', '    total += int(row.n)'];
  const { lines: after } = patch([{ path: '/a.py', lines, from: 0, to: 2 }], ['- int(row.n)', '+ float(row.n)']);
  expect(after).toEqual([lines[0], '    total += float(row.n)']);
});
