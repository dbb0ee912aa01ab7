import { lines } from '../project.js';

type Files = Readonly<Record<string, string>>;

/** With fixed dates, so that its hashes are the same in every run. */
export const REPOSITORY = [
  'export GIT_AUTHOR_DATE=2024-03-01T12:00:00Z GIT_COMMITTER_DATE=2024-03-01T12:00:00Z',
  'git config --global user.name Tester',
  'git config --global user.email tester@example.com',
  'git init -q',
  'git symbolic-ref HEAD refs/heads/main',
  'git add .',
  'git commit -qm "Start the project"',
].join(' && ');

/** True when there are so many commits, and nothing is left to commit. */
export const commitsAre = (count: number): string =>
  `[ "$(git rev-list --count HEAD)" = ${count} ] && [ -z "$(git status --porcelain)" ]`;

export const LIBRARY: Files = {
  '.gitignore': lines('__pycache__/'),
  'README.md': lines('# Lending library', '', 'Tracks loans and fines.', '', '## Install', '', 'Run `pip install .`'),
  Makefile: lines('test:', '\tpython3 -m unittest -q'),
  'library/__init__.py': '',
  'library/fines.py': lines(
    'DAILY_FINE = 25',
    'MAX_FINE = 500',
    '',
    '',
    'def days_late(due, returned):',
    '    return max(0, returned - due)',
    '',
    '',
    'def fine(due, returned):',
    '    """The fine in cents."""',
    '    return min(MAX_FINE, days_late(due, returned) * DAILY_FINE)',
  ),
  'library/members.py': lines(
    'def initials(name):',
    '    return "".join(part[0].upper() for part in name.split())',
    '',
    '',
    'def can_borrow(member):',
    '    return member["loans"] < 5 and not member["blocked"]',
  ),
  'test_library.py': lines(
    'import unittest',
    'from library.fines import fine',
    'from library.members import can_borrow, initials',
    '',
    '',
    'class LibraryTest(unittest.TestCase):',
    '    def test_fine(self):',
    '        self.assertEqual(fine(10, 13), 75)',
    '',
    '    def test_fine_is_capped(self):',
    '        self.assertEqual(fine(10, 90), 500)',
    '',
    '    def test_initials(self):',
    '        self.assertEqual(initials("ada king lovelace"), "AKL")',
    '',
    '    def test_blocked_member(self):',
    '        self.assertFalse(can_borrow({"loans": 1, "blocked": True}))',
  ),
};

export const BLOG: Files = {
  'package.json': lines(
    '{',
    '  "name": "tiny-blog",',
    '  "version": "1.4.2",',
    '  "scripts": {',
    '    "test": "node test.js"',
    '  }',
    '}',
  ),
  'src/text.js': lines(
    'function slugify(title) {',
    "  return title.trim().toLowerCase().replace(/\\s+/g, '-');",
    '}',
    '',
    'function pageCount(posts, perPage) {',
    '  return Math.ceil(posts / perPage);',
    '}',
    '',
    'module.exports = { slugify, pageCount };',
  ),
  'src/server.js': lines(
    "const http = require('http');",
    '',
    'const PORT = 3000;',
    'const TIMEOUT_MS = 5000;',
    '',
    'const server = http.createServer((request, response) => {',
    "  response.end('Welcome');",
    '});',
    'server.timeout = TIMEOUT_MS;',
    'server.listen(PORT);',
  ),
  'test.js': lines(
    "const assert = require('assert');",
    "const { slugify, pageCount } = require('./src/text');",
    '',
    "assert.strictEqual(slugify(' Hello Big World '), 'hello-big-world');",
    'assert.strictEqual(pageCount(21, 10), 3);',
    'assert.strictEqual(pageCount(20, 10), 2);',
    "console.log('ok');",
  ),
};

export const THERMOMETER: Files = {
  Makefile: lines('CFLAGS = -Wall -Werror', '', 'temp: temp.c', '\t$(CC) $(CFLAGS) -o temp temp.c'),
  'temp.c': lines(
    '#include <stdio.h>',
    '#include <stdlib.h>',
    '',
    'static double fahrenheit(double celsius) {',
    '    return celsius * 9 / 5 + 32;',
    '}',
    '',
    'int main(int argc, char **argv) {',
    '    if (argc < 2) return 1;',
    '    double degrees = atof(argv[1]);',
    '    printf("%.1f\\n", fahrenheit(degrees));',
    '    return 0;',
    '}',
  ),
};

/** The project with one piece of one file written otherwise. */
export function withSlip(files: Files, path: string, right: string, slip: string): Files {
  return { ...files, [path]: (files[path] ?? '').replace(right, () => slip) };
}
