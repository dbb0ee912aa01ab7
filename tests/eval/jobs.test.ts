import { describe, expect, test } from 'vitest';
import { taskOf } from '../../src/eval/tasks/definition.js';
import { JOB_FAMILIES, jobTasks } from '../../src/eval/tasks/jobs/all.js';
import { noSandbox, openSandbox } from './support.js';

test('the 30 jobs fall into two halves, each with every kind', () => {
  const [tuning, heldOut] = [jobTasks('tuning'), jobTasks('held-out')];
  expect([tuning.length, heldOut.length]).toEqual([15, 15]);
  expect(new Set([...tuning, ...heldOut].map(({ id }) => id)).size).toBe(30);
  for (const half of [tuning, heldOut]) expect(new Set(half.map(({ family }) => family)).size).toBe(5);
});

describe.skipIf(noSandbox)('the checkers', () => {
  for (const [family, jobs] of Object.entries(JOB_FAMILIES)) {
    test.for(jobs)(`${family}/$id passes the right work, and fails a near miss`, async (job, { skip }) => {
      const passesBy = async (command) => {
        const sandbox = await openSandbox();
        const prepared = await taskOf(family, job).prepare(sandbox);
        const { output } = await sandbox.run(command);
        return prepared?.judge({ outputs: [output], answer: 'Done.', hasCalled: true });
      };
      const verdicts = await Promise.all([job.right, job.wrong].map(passesBy));
      skip(job.needs !== undefined && verdicts[0] === undefined, `the sandbox lacks one of ${job.needs}`);
      expect(verdicts).toEqual([true, false]);
    });
  }
});
