import { expect, test } from 'vitest';
import { parseOllamaHost } from '../../../src/models/ollama/address.js';

test.each([
  [undefined, 'http://127.0.0.1:11434', true],
  ['', 'http://127.0.0.1:11434', true],
  [':1234', 'http://127.0.0.1:1234', true],
  ['localhost', 'http://localhost:11434', true],
  ['http://localhost', 'http://localhost', true],
  ['0.0.0.0', 'http://127.0.0.1:11434', true],
  ['http://0.0.0.0:99/', 'http://127.0.0.1:99', true],
  ['::', 'http://localhost:11434', true],
  ['[::]:99', 'http://localhost:99', true],
  ['::1', 'http://[::1]:11434', true],
  ['[::1]', 'http://[::1]:11434', true],
  ['[0:0:0:0:0:0:0:1]:99', 'http://[::1]:99', true],
  [' "127.0.0.2:99" ', 'http://127.0.0.2:99', true],
  ['127.0.0.1:66000', 'http://127.0.0.1:11434', true],
  ['127.0.0.1:-1', 'http://127.0.0.1:11434', true],
  ['box.example', 'http://box.example:11434', false],
  ['https://box.example/ollama/', 'https://box.example/ollama', false],
  ['box.example:99/a/b', 'http://box.example:99/a/b', false],
  ['2001:db8::1', 'http://[2001:db8::1]:11434', false],
  ['127.0.0.1.example', 'http://127.0.0.1.example:11434', false],
  ['localhost:99@box.example', 'http://box.example:11434', false],
  ['ollama.com', 'https://ollama.com', false],
])('%j is %s', (spelling, url, isLocal) => {
  expect(parseOllamaHost(spelling)).toMatchObject({ url, isLocal });
});

test.each(['unix:///run/ollama.sock', 'two words', 'ftp://me:secret@box.example'])('%j is refused', (spelling) => {
  expect(() => parseOllamaHost(spelling)).toThrow(/^(?!.*secret).*Set OLLAMA_HOST/);
});
