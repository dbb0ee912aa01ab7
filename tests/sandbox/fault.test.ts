import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { faultOf } from '../../src/sandbox/fault.js';
import { testHome } from '../support/home.js';

const FILES = {
  'a.txt': 'one\ntwo\n',
  'b.txt': 'one\n',
  'd/tmp/x': '',
  'errors.log': "start\ngrep: unrecognized option '--color'\ncat: errors.log: No such file or directory\n",
  'broken.gz': 'not gzip',
  'job.sh': '#!/bin/bash\ncat nope\nls --bogus\nsh -c "if"\nnope\n',
  'strict.sh': '#!/bin/bash\necho "error: unknown option $1" >&2; exit 2\n',
  'bad.js': 'a(',
};

/** These lines are the test's own, so they run unconfined, and the shell's real words are judged. */
function judge(command, shell = 'bash') {
  const { home, env } = testHome(FILES);
  for (const script of ['job.sh', 'strict.sh']) chmodSync(join(home, script), 0o755);
  const { status, stdout, stderr } = spawnSync(shell, ['-c', command], {
    cwd: home,
    env,
    encoding: 'utf8',
    stdio: ['ignore'],
  });
  const gone = Object.keys(FILES).filter((name) => !existsSync(join(home, name)));
  const changes = gone.map((name) => ({ path: join(home, name), kind: 'deleted' }));
  return faultOf(command, ran({ exitCode: status, output: stderr + stdout, errors: stderr, changes }));
}

function ran(fields) {
  return { status: 'ran', exitCode: 0, output: '', errors: '', changes: [], texts: [], ...fields };
}

describe('a fault', () => {
  test.each([
    ['ls --bogus', /bogus/],
    ['ls -lj5 | head -1', /option/],
    ['cat nope', /nope: No such file/],
    ['cat ~/nope | wc -l', /nope: No such file/],
    ['cat nope 2>&1 | head', /nope: No such file/],
    ['ls "*.txt"', /No such file/],
    ['echo $(cat nope)', /nope/],
    ['nope a.txt', /^nope: command not found$/],
    ['cat a.txt | nope | sort', /nope: command not found/],
    ['./nope.sh', /nope.sh/],
    ['bash nope.sh', /nope.sh/],
    ['cd nope && ls', /nope/],
    ['echo a > nope/b', /nope\/b/],
    ['cp a.txt', /operand|usage/],
    ['cp d e', /director/],
    ['rm d', /directory/],
    ['cut a.txt', /cut/],
    ['head -n x a.txt', /x/],
    ['find . -nme x', /-nme/],
    ['find nope -name x', /nope/],
    ['find . -name a.txt -exec ls {}', /-exec/],
    ['find . -name a.txt -exec nope {} \\;', /nope/],
    ['find . -name a.txt -exec wc --bogus {} \\;', /option/],
    ['find . -name a.txt -exec mv {} nope/ \\;', /nope/],
    ['echo a.txt | xargs nope', /nope/],
    ['for f in *.txt; do sed s/a "$f"; done; echo done', /sed/],
    ['grep -E "(" a.txt', /grep/],
    ['awk "{print" a.txt | sort', /awk/],
    ['awk 1 nope', /nope/],
    ['tar xf nope.tar', /nope.tar/],
    ['if true; then echo', /syntax error/],
    ['echo $((1+))', /syntax error/],
    ['[ a -eq 1 ]', /integer/],
    ['git stauts', /stauts/],
    ['git init -qZ', /unknown switch/],
    ['node -e "a("', /SyntaxError/],
    ['node nope.js', /nope.js/],
    ['./strict.sh --fast', /--fast/],
  ])('%s', (command, fault) => expect(judge(command)).toMatch(fault));

  test.each([
    ['zsh', 'nope'],
    ['zsh', 'cd nope'],
    ['zsh', 'cat <nope'],
    ['zsh', 'find . -name *.zz'],
    ['zsh', 'echo ${a b}'],
    ['fish', 'nope (echo a)'],
    ['fish', 'cat <nope'],
    ['fish', 'a=1; echo $a'],
    ['sh', 'nope'],
    ['sh', 'if true'],
  ])('in %s: %s', (shell, command) => expect(judge(command, shell)).toBeDefined());

  test.each([
    ['ls -y', 2, 'ls: Ungültige Option -- y\n„ls --help“ liefert weitere Informationen.\n'],
    ['nope', 127, 'bash: Zeile 1: nope: Kommando nicht gefunden.\n'],
  ])('in a language that the program insists on: %s', (command, exitCode, errors) => {
    expect(faultOf(command, ran({ exitCode, errors, output: errors }))).toBeDefined();
  });
});

describe('a result', () => {
  test.each([
    'grep three a.txt',
    'diff a.txt b.txt',
    'test -f nope',
    'which nope',
    'type nope',
    'git branch -h 2>&1 | head -3',
    'grep --help 2>&1 | head -3',
    'false',
    './job.sh',
    'bash job.sh | cat',
    'node bad.js',
    'node -e "JSON.parse(`{`)"',
    'gzip -t broken.gz',
    'echo "@@" | base64 -d',
    'sort -c errors.log',
    'cat errors.log >&2',
    'grep --color option errors.log 2>&1',
    'cat errors.log 2>&1 | head',
    'ls *.zz',
    'ls a.txt nope',
    'rm nope; touch nope',
    'cat nope || echo none',
    'stat --bogus a.txt || wc -c a.txt',
    'if ls nope; then echo yes; fi',
    'find . -name "*.zz" | xargs rm',
    'rm $(find . -name "*.zz")',
    'find . -name tmp -exec rm -r {} \\;',
    'find d -exec rm -r {} \\;',
    'grep one *',
    'tar cf x.tar "$PWD/a.txt"',
    'egrep "\\-" a.txt',
  ])('%s', (command) => expect(judge(command)).toBeUndefined());

  test('a glob with no match, in zsh', () => expect(judge('ls *.zz', 'zsh')).toBeUndefined());

  test('a file that is there, and that only the sandbox hides', () => {
    const errors = 'cat: /etc/hosts: No such file or directory\n';
    expect(faultOf('cat /etc/hosts', ran({ exitCode: 1, errors, output: errors }))).toBeUndefined();
  });
});
