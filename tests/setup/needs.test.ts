import { expect, test } from 'vitest';
import { needsOf } from '../../src/setup/needs.js';

test.each([
  [[], { tmux: true, ollama: true }],
  [['--model', 'check'], { tmux: true, ollama: true, model: 'check' }],
  [['ask', '--yes', '--model=m:1b', 'open it'], { tmux: false, ollama: true, model: 'm:1b' }],
  [['drive', '--provider', 'gemini'], { tmux: true, ollama: false }],
  [['check', '--', 'ls', '--model', 'x'], { tmux: false, ollama: false }],
  [['ask', '--help'], { tmux: false, ollama: false }],
  [['--version'], { tmux: false, ollama: false }],
])('%j needs %j', (args, needs) => {
  expect(needsOf(args)).toEqual(needs);
});
