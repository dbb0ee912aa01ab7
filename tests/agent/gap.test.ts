import { expect, test } from 'vitest';
import { describeGap } from '../../src/agent/wording/request.js';

test.each([
  [0, 'what is this project?', false],
  [0, 'what did that print?', true],
  [0, 'explain this', true],
  [1, 'why?', true],
])('after exit code %i and a cleared pane, “%s” is told of the lost output: %s', (exitCode, request, isTold) => {
  const commands = [{ command: 'make', exitCode, output: '', outputSeen: 'missing' }];
  expect(describeGap([{ commands }], request) !== undefined).toBe(isTold);
});
