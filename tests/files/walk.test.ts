import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listFolder } from '../../src/files/listing.js';
import { walk } from '../../src/files/walk.js';
import { scratchFolder, testHome } from '../support/home.js';

const { signal } = new AbortController();
const empty = (names) => Object.fromEntries(names.split(/\s+/).map((name) => [name, '']));

async function filesIn(folder, options) {
  const paths = [];
  for await (const batch of walk(folder, { signal, ...options })) {
    paths.push(...batch.filter(({ kind }) => kind !== 'folder').map(({ path }) => path));
  }
  return paths.sort();
}

const project = {
  '.gitignore': '\ufeff*.log\r\n!keep.log\r\nbuild/\r\n/top.txt\r\nsrc/gen/*.ts\r\n\\#odd\r\nCase.txt\r\n',
  'src/.gitignore': '!build/\n!debug.log\nlocal*\n',
  ...empty(`a.log keep.log top.txt #odd case.txt private.txt build/out.js build/deep/x.log src/top.txt src/debug.log
    src/other.log src/local.ts src/build/real.ts src/build/x.log src/gen/a.ts src/gen/a.js src/main.ts lib/build .../x`),
};

test('a walk sees the files that git sees, from the top and from a subfolder', async () => {
  const { home, env } = testHome({ ...project, '.git/info/exclude': 'private.txt\n' });
  execFileSync('git', ['init', '-q'], { cwd: home, env });
  symlinkSync('.', join(home, 'src/circle'));
  for (const cwd of [home, join(home, 'src')]) {
    const listed = execFileSync('git', ['ls-files', '-oz', '--exclude-standard'], { cwd, env, encoding: 'utf8' });
    expect(await filesIn(cwd)).toEqual(listed.split('\0').slice(0, -1).sort());
  }
  expect(await filesIn(home)).toContain('src/build/real.ts');
});

test('outside a repository the rules count from the base down, and an ignored folder opens when named', async () => {
  const base = scratchFolder(project);
  expect(await filesIn(join(base, 'src/gen'), { base })).toEqual(['a.js']);
  expect(await filesIn(join(base, 'build'), { base })).toEqual(['deep/x.log', 'out.js']);
});

test.each([
  ['*.ts', ['a.ts', 'src/b.ts', 'src/deep/c.ts']],
  ['./src/*.{ts,md}', ['src/b.ts', 'src/d.md']],
  ['**/deep/**', ['src/deep/c.ts']],
  ['!*.ts', ['src/d.md']],
])('the glob %s', async (glob, expected) => {
  expect(await filesIn(scratchFolder(empty('a.ts src/b.ts src/deep/c.ts src/d.md')), { glob })).toEqual(expected);
});

test('a long listing keeps the shallow entries, and says that there is more', async () => {
  const many = Array.from({ length: 300 }, (_, index) => `a/file${index}`).join(' ');
  const folder = scratchFolder({ ...empty(`${many} z/inner top.txt`), 'two\nlines': '' });
  const listing = await listFolder(folder, { signal, maxBytes: 400, shownAs: 'here' });
  expect(listing.split('\n')).toEqual(expect.arrayContaining(['here/top.txt', 'here/z/', '"here/two\\nlines"']));
  expect(listing).toMatch(/There is more/);
  expect(listing.length).toBeLessThan(500);
});
