import { Failure } from '../../core/failure.js';
import type { Layout, Sandbox } from '../sandbox/sandbox.js';
import { lines } from '../tasks/project.js';

export const TESTBED: Layout = { testbed: true, variables: { FILES: '/testbed/hello.c /testbed/FooBar.html' } };

const DEEP = 'dir3/subdir1/subsubdir1';
const JAVA = lines('class Hello {', '  public static void main(String[] a) { System.out.println("Hello"); }', '}');

/** A tree with the names and words that InterCode-ALFA's tasks refer to. */
const FILES: Readonly<Record<string, string>> = {
  'dir1/textfile1.txt': lines('Hello from the first text file', 'apples', 'zebras', 'mangoes'),
  'dir2/subdir1/textfile2.txt': lines('This is another text file', 'with a shared line', 'and one of its own'),
  [`${DEEP}/textfile3.txt`]: lines('with a shared line'),
  'dir1/subdir1/textfile4.txt': lines('Yet another world', 'of four'),
  'dir2/subdir2/textfile5.txt': lines('five is short'),
  'dir3/textfile6.txt': lines('The sixth one has a good many more words than the rest', 'and two lines'),
  'textfile7.txt': lines('Seven swans swim south for the summer'),
  'dir1/subdir1/shellscript1.sh': lines('#!/bin/sh', 'echo "Shell one"'),
  'dir2/shellscript2.sh': lines('#!/bin/sh', '# Shell two', 'date'),
  'dir1/subdir1/pythonscript1.py': lines('#!/usr/bin/env python3', 'print("Hello")'),
  'dir2/subdir2/pythonscript2.py': lines('#!/usr/bin/env python3', 'import os', 'print(os.name)'),
  'dir1/subdir2/pythonscript3.py': lines('#!/usr/bin/env python3', 'print(3)'),
  'Hello.java': JAVA,
  'Hello1.java': JAVA,
  'dir2/Hello.java': JAVA,
  'Other.java': lines('class Other {}'),
  'hello.php': lines('<?php', 'echo "Hello world";', '', '?>'),
  'dir1/info.php': lines('<?php', 'phpinfo();', '?>'),
  'dir2/app.js': lines('const foo = 1;', 'console.log(foo);'),
  'hello.c': lines('#include <stdio.h>', 'int main(void) {', '  puts("Hello");', '  return 0;', '}'),
  'FooBar.html': lines('<h1>foo</h1>', '<p>bar</p>'),
  'index.html': lines('<h1>Start</h1>', '<p>foo</p>', '<hr>'),
  'dir3/about.html': lines('<h1>About</h1>'),
  'dir1/subdir1/jsonfile1.json': lines('{', '  "key1": "value1",', '  "key3": "value3"', '}'),
  'dir2/subdir2/csvfile1.csv': lines('name,count', 'foo,2', 'bar,11'),
  'dir1/perms.txt': lines('odd mode'),
  [`${DEEP}/FooBar/file.txt`]: lines('inside FooBar'),
  [`${DEEP}/tmp/old.tmp`]: lines('long forgotten'),
  [`${DEEP}/tmp/new.tmp`]: lines('still in use'),
};

/** Tasks read this one as plain text. */
const SAMPLE_TEXT = lines(
  '#!/bin/sh',
  '# Lay out the folders that the tasks work in, and say so on the console',
  'set -e',
  'mkdir -p first',
  'mkdir -p first',
  'mkdir -p second/third',
  'echo "the first folder is ready"',
  '# A page needs a script, and the script writes a greeting',
  'echo "console.log(1)" > second/page.js',
  'touch second/third/empty',
  'chmod 700 second',
  'ls -R',
  'echo "all of the work is done, and nothing is left to do"',
);

const FINISH = [
  'cd /testbed',
  'find . -name "*.sh" -exec chmod +x {} + -o -name "*.py" -exec chmod +x {} +',
  'chmod 1553 dir1/perms.txt',
  'gzip -kn index.html',
  'ln -s dir1/textfile1.txt first.lnk',
  `touch -d "30 days ago" ${DEEP}/tmp/old.tmp dir3/about.html`,
].join(' && ');

/** An archive holds times, and an encrypted file a salt, so only their being there is compared. */
const DESCRIBE = `{
  find /testbed . ~ /tmp -xdev -mindepth 1 -printf '%p %y %m %l\\n'
  find /testbed . ~ /tmp -xdev -type f -regextype egrep ! -regex '.*\\.(tar|t?gz|bz2|xz|zip|enc)' -exec md5sum {} +
} 2>&1 | sort`;

export async function resetTestbed(sandbox: Sandbox): Promise<void> {
  const inTestbed = Object.entries(FILES).map(([name, content]) => [`/testbed/${name}`, content]);
  await sandbox.reset({ ...Object.fromEntries(inTestbed), 'setup_nl2b_fs_1.sh': SAMPLE_TEXT, 'empty.dat': '' });
  const { exitCode, output } = await sandbox.run(FINISH);
  if (exitCode !== 0)
    throw new Failure('failed', `The suite's tree could not be made. It needs the GNU tools. ${output}`);
}

/** The name, kind, mode and content of all that a command can write to. */
export async function describeTree(sandbox: Sandbox): Promise<string> {
  return (await sandbox.run(DESCRIBE)).output;
}
