import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { mendCommand } from '../../../src/command/traps/mend.js';
import { scratchFolder } from '../../support/home.js';

const FILES = { 'a.c': '1\n2\n', 'b.h': 'x1\n', 'src/c.c': '1\n', 'src/big.txt': `${'word '.repeat(500)}\n` };
const factsIn = (cwd) => ({ program: 'bash', cwd, environment: {}, aliases: new Map(), functions: new Set() });
const mend = (command, request = '') => mendCommand(command, request, factsIn(scratchFolder(FILES))).command;

describe('the mended command prints what was asked for, and the written one does not', () => {
  test.each([
    ['', 'find . -name *.c', './a.c ./src/c.c'],
    ['', "find . -name '*.{c,h}'", './a.c ./b.h ./src/c.c'],
    ['', "find . ( -name '*.h' -o -name a.c )", './a.c ./b.h'],
    ['', "find . -name '*.h' -o -name a.c -exec echo {} \\;", './a.c ./b.h'],
    ['', 'find . -name a.c -exec echo {} ;', './a.c'],
    ['', 'find . -name a.c -exec echo {}\\;', './a.c'],
    ['', 'find . -name a.c -exec echo {} z +', './a.c z'],
    ['', 'find . -name a.c -print -o', './a.c'],
    ['', "find . -name '*/src/*.c'", './src/c.c'],
    ['', 'find . -type f -size +1KB', './src/big.txt'],
    ['', "find . -name '*.c' -print0 | xargs echo", './a.c ./src/c.c'],
    ['', "find . -name '*.c' | xargs -0 ls", './a.c ./src/c.c'],
    ['', 'echo a.c | xargs echo {} z', 'a.c z'],
    ['', "grep -h '[a-z]+1' b.h", 'x1'],
    ['', "grep 'x\\d' b.h", 'x1'],
    ['list the C files in src', "find /path/to/src -name '*.c'", './src/c.c'],
    ['where in this folder is b.h', 'find /path/to/folder -name b.h', './b.h'],
    ['', 'grep -l word src', 'src/big.txt'],
    ['', 'echo a b | awk "{print $2}"', 'b'],
    ['', 'ls "*.h"', 'b.h'],
    ['', "find . -name '*.c' -exec wc -l {} + | awk '{s+=$1} END {print s}'", '3'],
    ['', "printf 'a\\nb\\na\\n' | uniq -c | sort -rn | head -1", '2 a'],
    ['', 'mkdir x/y && echo made', 'made'],
    ['', 'ln -s link a.c && cat link', '1 2'],
    ['', 'tar -cfz x.tgz a.c && tar -tzf x.tgz', 'a.c'],
    ['files over 100 bytes', 'find . -type f -size +100b', './src/big.txt'],
    ['files smaller than 1 kB', "find . -name '*.h' -size -1k", './b.h'],
    ['files changed in the last 2 hours', 'find . -name b.h -mtime 2', './b.h'],
    ['C files here, not in subfolders', "find . -name '*.c'", './a.c'],
    ['C files here and in its subfolders', "find . -maxdepth 1 -name '*.c'", './a.c ./src/c.c'],
    ['list all subdirectories', 'find . -type d', './src'],
    ['files with the extension .h', 'find . -name .h', './b.h'],
    ['files with "src" in the path', "find . -type f -name '*src*'", './src/big.txt ./src/c.c'],
    ['how many files are there', 'find . | wc -l', '4'],
    ['count the lines of the C files', "find . -name '*.c' | wc -l", '3'],
    ['the total number of lines in C files', "find . -name '*.c' -exec wc -l {} \\;", '3'],
    ['the largest file', 'find . -type f -size +1M -exec wc -c {} \\; | sort -n | head -1', './src/big.txt 2501'],
    ['search b.h for X, ignoring case', 'grep X b.h', 'x1'],
    ['lines with "x" and "word"', 'grep -c Word src/big.txt', '1'],
    ['print the 2 of a.c with its line number', 'grep 2 a.c', '2:2'],
    ['show a.c with 1 as 3', 'sed -i s/1/3/ a.c', '2 3'],
    ['', "find . -name b.h -exec grep '[a-z]+1' {} \\;", 'x1'],
    ['count the lines with "word"', 'grep -o word src/big.txt | wc -l', '1'],
    ['the largest file in src', 'ls -r src | head -1', 'big.txt'],
    ['the path of b.h', 'find . -name b.h -print -exec ls {} \\;', './b.h'],
    ['count the lines in the .gz files', "gzip a.c; find . -name '*.gz' -exec gunzip {} \\; -exec wc -l {} \\;", '2'],
    ['the number of C files', "find . -name '*.c' -exec wc -l {} \\;", '2'],
    ['count the C files and make them private', "find . -name '*.c' -exec chmod 600 {} +", '2'],
    ['all files and folders named src', 'find . -type f -name src', './src'],
    ['the C files of this tree, joined', 'cat *.c', '1 1 2'],
    ['count the files with "word"', 'find . -type f -exec grep -q word {} \\; -print', '1'],
    ['the smallest file', 'find . -type f -size -5M -exec ls -S {} \\; | sort | head -1', './src/c.c 2'],
    ['the word count of src/big.txt', 'wc -l src/big.txt', '500 src/big.txt'],
    ['', 'ls -l | wc -l', '3'],
    ['', "find . -name '*.c' -exec tar -cf x.tar {} \\; ; tar -tf x.tar", './a.c ./src/c.c'],
    ['', 'cp a.c d.c; md5sum *.c | sort | uniq -d | wc -l', '1'],
    ['list the .h files', 'find . -type f', './b.h'],
    ['the last part of a/b', 'name=$(basename a/b)', 'b'],
    ['gzip a.c, keeping the original', 'gzip a.c; ls a.*', 'a.c a.c.gz'],
  ])('%s: %s', (request, written, expected) => {
    const wordsOf = (command) => {
      const { stdout } = spawnSync('bash', ['--norc', '-c', command], { cwd: scratchFolder(FILES), encoding: 'utf8' });
      return stdout.split(/\s+/).filter(Boolean).sort().join(' ');
    };
    expect(wordsOf(mend(written, request))).toBe(expected);
    // BSD's tools forgive a few of these.
    if (process.platform === 'linux') expect(wordsOf(written)).not.toBe(expected);
  });
});

test.each([
  ['', 'find . -delete -name x', 'find . -name x -delete'],
  ['', "find . -name '*.c' -o -name '*.h' -delete", "find . \\( -name '*.c' -o -name '*.h' \\) -delete"],
  ['', 'du -sh * | sort -nr', 'du -sh * | sort -h -r'],
  ['', 'ls "~/my notes"', 'ls ~/"my notes"'],
  ['', 'find . -exec md5sum {} +', 'find . -type f -exec md5sum {} +'],
  ['with human-readable sizes', 'ls -lS', 'ls -h -lS'],
  ['count the ERROR lines', 'grep -c error a.c', 'grep -c ERROR a.c'],
  ['not read in the last week', 'find . -atime 7', 'find . -atime +7'],
])('%s: %s becomes %s', (request, written, mended) => {
  expect(mend(written, request)).toBe(mended);
});

test.each([
  ['files older than 7 days', 'find . -mtime +6'],
  ['files over 1 MB', 'find . -size +1024k'],
  ['files between 1 MB and 2 MB, older than a day', 'find . -size +1M -size -2048k -mtime +0'],
  ['a file named "not in subfolders"', "find . -name 'not in subfolders'"],
  ['find the .gz files and decompress them', "find . -name '*.gz' | xargs gunzip"],
  ['count the lines of each file', 'find . -type f -exec wc -l {} +'],
  ['keep the date in a variable', 'now=$(date)'],
  ['lines with "a|b"', "grep 'a|b' a.c"],
  ['', "find . -path ./x -prune -o -name '*.c' -print"],
  ['', "find . -name '*.c' -o -name '*.h'"],
  ['', 'find . -type f -print0 | xargs -0 ./tool'],
  ['', 'find . -name a.c -exec cat {} | less \\;'],
  ['', 'echo "find . -name *.c"'],
  ['files, except those larger than 1 MB', 'find . -size -1048577c'],
  ['files untouched in the last 30 days', 'find . -mtime +30'],
  ['files no older than 7 days', 'find . -mtime -7'],
  ['files from before last week', 'find . -mtime +7'],
  ['C files, ignoring the subfolder build', "find . -name '*.c' | grep -v build/"],
  ['folders without subfolders', 'find . -type d -links 2'],
  ['find 1 in a.c and substitute 3', 'sed -i s/1/3/ a.c'],
  ['the file with the largest number', 'ls -vr | head -1'],
  ['', 'find . -maxdepth 1 -name src -exec cat {}/c.c \\;'],
  ['', 'find . ! -name list.txt > list.txt'],
  // No guess may make a command delete more.
  ['delete files with the extension .h', 'find . -name .h -delete'],
  ['delete logs recursively', 'find . -maxdepth 1 -name a.log -exec rm {} +'],
  ['delete the logs of the last 5 days', 'find . -mtime +5 -delete'],
  ['delete the logs of the last 5 days', 'find . -mtime +5 | xargs rm'],
  ['delete files with the extension .h', 'find . -name .h -execdir unlink {} \\;'],
  ['delete files with the extension .h', 'find . -name .h -exec /bin/rm {} +'],
  ['delete logs older than 1 hour 30 minutes', 'find . -mmin +90 -delete'],
  ['delete the C files except a.c', "find . -name a.c -o -name '*.c' -delete"],
  ['', "find . -name a.c -o -name '*.c' -delete"],
  ['', "rm -r '~/src'"],
])('%s: %s is left as it is', (request, written) => {
  expect(mend(written, request)).toBe(written);
});

test('cut is told the separator that a table has', () => {
  const facts = factsIn(scratchFolder({ 'a.csv': 'x;y\n', 'b.csv': 'x,y\tz\n' }));
  expect(mendCommand('tail -n +2 a.csv | cut -f2', '', facts).command).toBe("tail -n +2 a.csv | cut -d';' -f2");
  expect(mendCommand('cut -f2 b.csv', '', facts).reasons).toEqual([]);
});

test('no command empties the file that it reads', () => {
  const run = (command) =>
    spawnSync('bash', ['--norc', '-c', `${command}; cat a.c`], { cwd: scratchFolder(FILES), encoding: 'utf8' });
  expect(run(mend('sort -r a.c > a.c')).stdout).toBe('2\n1\n');
});
