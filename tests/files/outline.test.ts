import { expect, test } from 'vitest';
import { definerFor, describeOutline, outlineOf } from '../../src/files/outline.js';

test.each([
  ['a.ts', 'export default async function load(path) {', 'load'],
  ['a.ts', 'export const LIMIT = 3;', 'LIMIT'],
  ['a.ts', '  private async review({ proposal }: Pending): Promise<Review> {', 'review'],
  ['a.ts', '  const next = async (x) => x + 1;', 'next'],
  ['a.ts', '  if (ready) {', undefined],
  ['a.ts', '  } else if (ready) {', undefined],
  ['a.ts', '  load(path);', undefined],
  ['a.ts', '  type Entry,', undefined],
  ['a.py', '    async def fetch(self):', 'fetch'],
  ['a.py', 'TIMEOUT: int = 3', 'TIMEOUT'],
  ['a.go', 'func (s *Server) Start(ctx context.Context) error {', 'Start'],
  ['a.rs', 'pub(crate) const fn size() -> usize {', 'size'],
  ['a.c', 'static char *copy_name(const char *name)', 'copy_name'],
  ['A.java', '    public static List<String> names(int count) throws IOException {', 'names'],
  ['deploy', 'clean_up() {', 'clean_up'],
  ['Makefile', 'test: build', 'test'],
  ['a.toml', '[tool.ruff]', 'tool.ruff'],
  ['a.sql', 'CREATE TABLE IF NOT EXISTS users (', 'users'],
  ['a.txt', 'class is at nine', undefined],
])('%s: %s', (path, line, name) => {
  expect(definerFor(path)(line)).toBe(name);
});

test('a comment in a code block is no heading', () => {
  const outline = outlineOf('a.md', ['# Title', '```sh', '# comment', '```', '## Use']);
  expect(describeOutline(outline, 100)).toBe('1: # Title\n5: ## Use');
});

test('an outline that is too long drops the methods, then thins out to the end of the file', () => {
  const lines = Array.from({ length: 50 }, (_, index) => [`class C${index}:`, '    def run(self):']).flat();
  const outline = outlineOf('a.py', lines);
  expect(describeOutline(outline, 800).split('\n')).toHaveLength(50);
  const thinned = describeOutline(outline, 200);
  expect(thinned.length).toBeLessThanOrEqual(200);
  expect(thinned).toMatch(/class C4\d$/);
});
