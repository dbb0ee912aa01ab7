import '../../src/library.js';
import { expect, test } from 'vitest';
import { OfferedTools } from '../../src/agent/offered-tools.js';
import { ToolCatalog } from '../../src/registry/catalog.js';
import { getToolHandler } from '../../src/registry/registry.js';

const offering = (exactly) =>
  new OfferedTools({
    catalog: new ToolCatalog(),
    starting: ['request_tools'],
    exactly,
    withheld: () => [],
    mcpLimit: () => 0,
  });
const request = (args, offeredTools = offering()) =>
  getToolHandler('request_tools')(args, { toolGroups: () => offeredTools.groupsLeft() }, false);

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
  expect(request({ group: 'manual' }, offering(['request_tools'])).action).toBe('error');
});
