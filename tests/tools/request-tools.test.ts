import '../../tools/built-in.js';
import { expect, test } from 'vitest';
import { Toolbox } from '../../src/agent/toolbox.js';
import { getToolHandler } from '../../src/registry/registry.js';

const request = (args, toolbox = new Toolbox()) =>
  getToolHandler('request_tools')(args, { toolGroups: () => toolbox.groupsLeft() }, false);

test.each(['manual', 'Manual, other', 'read_manual'])('%j adds the group', (group) => {
  expect(request({ group })).toMatchObject({ action: 'add_tools', selected: ['read_manual'] });
});

test('an unknown group, or none, gets the list', () => {
  expect(request({ group: 'magic' })).toMatchObject({
    action: 'error',
    message: expect.stringContaining('manual (read_manual)'),
  });
  expect(request({})).toMatchObject({ action: 'result', output: expect.stringContaining('manual (read_manual)') });
});

test('nothing can be added to an exact list of tools', () => {
  expect(request({ group: 'manual' }, new Toolbox(['request_tools'])).action).toBe('error');
});
