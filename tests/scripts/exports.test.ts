import { expect, test } from 'vitest';

test.for(['index', 'testing'])('the package exports all of src/%s.ts, and no more', async (entry) => {
  const kinds = (module) => Object.fromEntries(Object.entries(module).map(([name, value]) => [name, typeof value]));
  const exported = await import(`../../scripts/exports/${entry}.js`);
  expect(kinds(exported)).toEqual(kinds(await import(`../../src/${entry}.ts`)));
});
