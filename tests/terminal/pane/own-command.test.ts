import { expect, test } from 'vitest';
import { isOwnCommand } from '../../../src/terminal/pane/hooks/typed-line.js';

test.each([
  ['/usr/bin/node ~/panemate/bin/panemate.js open', true],
  ['make 2>&1 | ai why', true],
  ['/usr/bin/node server.js', false],
  ['cd panemate', false],
])('%s calls panemate: %s', (line, isOwn) => {
  expect(isOwnCommand(line)).toBe(isOwn);
});
