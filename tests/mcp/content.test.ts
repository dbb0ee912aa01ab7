import { expect, test } from 'vitest';
import { resultOf } from '../../src/mcp/content.js';

const outputOf = (text) => resultOf({ content: [{ type: 'text', text }], structuredContent: { a: 1, b: 2 } }).output;

test("a server's data reaches the model once, whether or not its text repeats it", () => {
  expect(outputOf('Found 2.')).toBe('Found 2.\n{"a":1,"b":2}');
  expect(outputOf('{"b": 2, "a": 1}')).toBe('{"b": 2, "a": 1}');
});
