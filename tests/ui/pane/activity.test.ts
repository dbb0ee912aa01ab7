import { expect, test } from 'vitest';
import { activityRows, nextActivity } from '../../../src/ui/pane/activity.js';
import { plain } from '../samples.js';

test('the time waited runs on through new estimates', () => {
  const first = nextActivity({ label: 'working', since: 0 }, { type: 'phase', phase: 'reading', leftMs: 70_000 }, 0);
  const later = nextActivity(first, { type: 'phase', phase: 'reading', leftMs: 52_000 }, 15_000);
  expect(activityRows(later, 18_000, 80, plain)[0]).toContain('reading (about 55s more) 18s');
});
