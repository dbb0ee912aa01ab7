import fc from 'fast-check';
import { expect, test } from 'vitest';
import { replaceOnce } from '../../src/files/edit/replace.js';

const seeded = { seed: 7, numRuns: 500 };

test.each([
  ['part of a line', 'a = 1;\nb = 2;', '= 2', '= $&', 'a = 1;\nb = $&;'],
  ['exact before loose', 'a=1\na = 1\n', 'a = 1', 'b', 'a=1\nb\n'],
  ['CRLF', 'a\r\nb\r\nc\r\n', 'a\nb\n', 'a\nx\ny\n', 'a\r\nx\r\ny\r\nc\r\n'],
  ['CR alone', 'a\rb\rc', 'a\nb', 'x\ny', 'x\ry\rc'],
  ['mixed line ends', 'a\r\nb\nc\r\nd\r\n', 'a\nb\nc\nd', 'a\nb\nx\nd', 'a\r\nb\nx\r\nd\r\n'],
  [
    'spaces inside and after',
    'f( a,b )  \n  g=1\nz\n',
    'f(a, b)\n  g = 1\n',
    'f(a, b)\n  g = 2\n',
    'f( a,b )  \n  g = 2\nz\n',
  ],
  ['part of a minified line', '{"a":10,"a":1}', '  "a": 1\n', '  "a": 2\n', '{"a":10,"a": 2}'],
  ['blank lines left out', 'a\n\nb\nc', 'a\nb\nc\n', 'a\nb\nd\n', 'a\n\nb\nd'],
  ['blank lines made up', 'a\nb\n', 'a\n\nb', 'a\n\nc', 'a\nc\n'],
  ['a loose deletion', 'a\nb  = 1\nc\n', 'b = 1\n', '', 'a\nc\n'],
  ['whitespace before indentation', 'x=1\n  x=1\n', '  x = 1', '  y', 'x=1\n  y\n'],
  [
    'a shift',
    'def f():\n    if a:\n        b\n',
    'if a:\n    b',
    'if a:\n    if c:\n        b',
    'def f():\n    if a:\n        if c:\n            b\n',
  ],
  [
    'spaces to tabs',
    '\tif a {\n\t\tb\n\t}\n',
    'if a {\n  b\n}',
    'if a {\n  for {\n    b\n  }\n}',
    '\tif a {\n\t\tfor {\n\t\t\tb\n\t\t}\n\t}\n',
  ],
  ['two spaces to four', 'if a:\n    b\n', 'if a:\n  b', 'if a:\n  if c:\n    b', 'if a:\n    if c:\n        b\n'],
  ['tabs to spaces', 'a:\n  b: 1\n', '\tb: 1', '\tb:\n\t\tc: 1', 'a:\n  b:\n    c: 1\n'],
  ['flattened text', 'a:\n  b:\n    c: 1\n', 'b:\nc: 1', 'b:\nc: 2\nd: 3', 'a:\n  b:\n    c: 2\n    d: 3\n'],
])('%s', (_, text, oldText, newText, expected) => {
  expect(replaceOnce(text, oldText, newText)).toEqual({ text: expected });
});

test.each([
  ['a\nb\na\n', 'a', [1, 3]],
  ['aaa', 'aa', [1, 1]],
  ['  x=1\n\n\tx=1\n', 'x = 1', [1, 3]],
  ['f(a,b); f(a ,b)', 'f(a, b)', [1, 1]],
  ['int x\n', 'intx', []],
])('%j has no one place for %j', (text, oldText, places) => {
  expect(replaceOnce(text, oldText, 'new')).toEqual({ places });
});

test('an edit of one line, quoted with any spacing, leaves every other byte', () => {
  const space = fc.constantFrom('', ' ', '    ', '\t');
  const line = fc.tuple(space, space, fc.constantFrom('\n', '\r\n', '\n \n'));
  const edit = (shapes, pick, quotedIndent) => {
    const at = pick % shapes.length;
    const lines = shapes.map(([indent, tail, end], index) => `${indent}k${index}= v${tail}${end}`);
    const quote = (value) =>
      shapes.map((_, index) => `${quotedIndent}k${index} = ${index === at ? value : 'v'}`).join('\n');
    const [indent, , end] = shapes[at];
    const { text } = replaceOnce(lines.join(''), quote('v'), quote('w'));
    const [head, rest] = [`${lines.slice(0, at).join('')}${indent}k${at} = w`, lines.slice(at + 1).join('')];
    const endless = (whole) => whole.slice(0, head.length) + whole.slice(head.length).replace(/^\r/, '');
    expect(endless(text)).toBe(endless(head + end + rest));
  };
  fc.assert(fc.property(fc.array(line, { minLength: 1, maxLength: 8 }), fc.nat(), space, edit), seeded);
});

test('an edit deep in a long file takes the indentation of its surroundings, and keeps its CRLF', () => {
  const [top, bottom] = ['a:\r\n        b\r\n'.repeat(5000), 'c:\r\n  d\r\n'.repeat(1000)];
  const file = (middle) => `${top}${bottom}  ${middle}\r\n${bottom}`;
  expect(replaceOnce(file('old(x)'), 'old(x)', 'new()')).toEqual({ text: file('new()') });
  expect(replaceOnce(file('old(x)'), 'old( x )', 'if y:\n  z')).toEqual({ text: file('if y:\r\n    z') });
});
