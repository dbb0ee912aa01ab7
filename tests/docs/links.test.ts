import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../scripts/checkout.js';

const manual = readdirSync(join(root, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);
const pages = [...readdirSync(root).filter((name) => name.endsWith('.md')), ...manual];

const proseOf = (page) => readFileSync(join(root, page), 'utf8').replaceAll(/^```.*?^```$/gms, '');
const found = (page, pattern) => [...proseOf(page).matchAll(pattern)].map(([, part]) => part);
const linksOf = (page) => found(page, /\]\((?!https?:)([^)]+)\)/g);

/** As GitHub makes them from the headings. */
const anchorsOf = (page) =>
  found(page, /^#+ (.+)$/gm).map((heading) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

function resolves(link, page) {
  const [path, anchor] = link.split('#');
  const target = path ? join(dirname(page), path) : page;
  return existsSync(join(root, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

test.each(pages)('every link in %s leads to a file and a heading', (page) => {
  expect(linksOf(page).filter((link) => !resolves(link, page))).toEqual([]);
});

test.each(pages.filter((page) => page !== 'CHANGELOG.md'))('every source path that %s names exists', (page) => {
  const paths = found(page, /`((?:src|tests|tools|shell|docs)\/[\w./-]*)`/g);
  expect(paths.filter((path) => !path.includes('NAME') && !existsSync(join(root, path)))).toEqual([]);
});

test('the README lists every page of the manual', () => {
  expect(linksOf('README.md')).toEqual(expect.arrayContaining(manual));
});
