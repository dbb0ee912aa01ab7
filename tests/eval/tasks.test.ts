import { describe, expect, test } from 'vitest';
import { sampleOrder } from '../../src/eval/order.js';
import { builtInTasks, FAMILIES } from '../../src/eval/tasks/built-in.js';
import { taskOf } from '../../src/eval/tasks/definition.js';
import { noSandbox, openSandbox, passesBy } from './support.js';

const { question: questions, ...jobs } = FAMILIES;
const taskNamed = (id) => builtInTasks().find((task) => task.id === id);

test('there are at least 60 tasks, each with its own id, in five families', () => {
  const tasks = builtInTasks();
  expect(tasks.length).toBeGreaterThanOrEqual(60);
  expect(new Set(tasks.map(({ id }) => id)).size).toBe(tasks.length);
  expect(new Set(tasks.map(({ family }) => family)).size).toBe(5);
});

test('a sample depends on its seed alone, and takes from the families evenly', () => {
  const sample = (seed) => sampleOrder(builtInTasks(), seed).slice(0, 10);
  const ids = (seed) => sample(seed).map(({ id }) => id);
  expect(ids(3)).toEqual(ids(3));
  expect(ids(3)).not.toEqual(ids(4));
  for (const name of Object.keys(FAMILIES)) expect(sample(3).filter(({ family }) => family === name)).toHaveLength(2);
});

describe.skipIf(noSandbox)('the checkers', () => {
  for (const [family, definitions] of Object.entries(jobs)) {
    test.each(definitions)(
      `${family}/$id passes a right command, and fails a wrong one or none`,
      async (definition) => {
        const [task, sandbox] = [taskOf(family, definition), await openSandbox()];
        expect(await passesBy(task, sandbox, definition.right)).toBe(true);
        expect(await passesBy(task, sandbox, definition.wrong)).toBe(false);
        expect(await passesBy(task, sandbox)).toBe(false);
      },
    );
  }

  test.each(questions)('question/$id passes a right answer, and fails a wrong one or a call', async (definition) => {
    const { judge } = await taskOf('question', definition).prepare(await openSandbox());
    const passes = (answer, hasCalled = false) => judge({ outputs: [], answer, hasCalled });
    expect(await passes(definition.right)).toBe(true);
    expect(await passes(definition.right, true)).toBe(false);
    expect(await passes(definition.wrong)).toBe(false);
    expect(await passes(definition.request)).toBe(false);
  });

  test('an answer counts for a look-up only after a look', async () => {
    const { judge } = await taskNamed('command/count-lines').prepare(await openSandbox());
    expect(await judge({ outputs: [], answer: 'It has 437.', hasCalled: true })).toBe(true);
    expect(await judge({ outputs: [], answer: 'It has 437.', hasCalled: false })).toBe(false);
  });

  test('a repair starts from the real failure', async () => {
    const { history } = await taskNamed('repair/mistyped-program').prepare(await openSandbox());
    expect(history).toMatchObject([{ exitCode: 127, output: expect.stringContaining('gerp: command not found') }]);
  });

  test('a task whose program is missing cannot be judged', async () => {
    const task = taskOf('command', { ...jobs.command[0], needs: ['no-such-program'] });
    expect(await task.prepare(await openSandbox())).toBeUndefined();
  });
});
