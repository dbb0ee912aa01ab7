import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { preflight } from '../../../src/command/preflight/preflight.js';
import { missing, SHELLS } from '../../support/programs.js';
import { installed, lacksSystemPages } from '../manual/installed.js';

const CLEAN = { faults: [], doubts: [] };
const FILES = { 'notes.txt': '', 'run.sh': '', 'path/to/real': '', 'src/a': '' };

const check = (command, shell = 'bash', more = {}) => preflight(command, { ...installed(shell, FILES).facts, ...more });
const faultsOf = ({ faults }) => faults.map(({ message, help }) => `${message} ${help}`).join('\n');

describe.each(SHELLS.filter((shell) => !missing(shell)))('%s', (shell) => {
  test.each([
    'crate -a notes.txt | cat > out 2>&1 && cd src',
    'echo "<b>hi</b>" \'it is (so)\' # gti <file>',
    'echo "$(crate --all)"',
    'ls *.nothing ~ {a,b}',
    'crate \\\n  --all',
    'cat <notes.txt >out',
    'ls path/to/real',
    'command -v gti && gti',
    'echo é🌍',
  ])('%j passes', async (command) => {
    expect(await check(command, shell)).toEqual(CLEAN);
  });

  test.each([
    ['echo "open', 'cannot parse'],
    ['ls | | cat', 'cannot parse'],
    ['echo $(ls', 'cannot parse'],
    ['ls |', 'cannot parse'],
    ['ls | crat', 'nearest installed name is'],
    ['karate', 'install it first'],
    ['echo $(python a.py)', 'python3 is installed'],
    ['./run.sh', 'not executable'],
    ['./rum.sh', 'nearest file there is run.sh'],
    ['sudo cd src', 'only the shell knows'],
    ['cat <file>', '`<file>` is a placeholder'],
    ['crate --colour', '--[no-]color: paint the labels'],
  ])('%j is a sure fault', async (command, words) => {
    expect(faultsOf(await check(command, shell))).toContain(words);
  });

  test.each([
    'crate --nope; pageless --help',
    'echo $(crate) `crate` > made',
    'echo > ~/made',
    'cat <(crate) =(crate)',
    'echo (crate)',
    'echo /*(e:crate:) ${(e):-"\\$(crate)"}',
    'set -o exec; set +n; setopt exec\n~/../bin/crate',
  ])('checking %j runs nothing', async (command) => {
    const { root, facts } = installed(shell);
    await preflight(command.replaceAll(/(?<!\/)crate/g, join(root, 'bin/crate')), facts);
    expect(existsSync(join(root, 'ran'))).toBe(false);
    expect(readdirSync(facts.cwd)).toEqual([]);
  });

  test.each(['lx -z', 'greet'])('%j is known as an alias or a function', async (command) => {
    expect(faultsOf(await check(command, shell))).toContain('was not found');
    const names = { aliases: new Map([['lx', 'ls -l']]), functions: new Set(['greet']) };
    expect(await check(command, shell, names)).toEqual(CLEAN);
  });
});

describe.skipIf(missing(...SHELLS))('each shell has its own grammar', () => {
  test.each([
    ['bash', 'f() { ls; }; f; (( 1 << 2 )); ls !(a)'],
    ['bash', "cat <<'E'\n<file> gti )\nE"],
    ['bash', 'case $1 in a) ls;; esac; ! true'],
    ['zsh', 'ls **/*(.om[1]); print -l ${(U)a}'],
    ['zsh', 'for f (a b) echo $f'],
    ['zsh', 'repeat 2 ls; ! true'],
    ['zsh', 'echo ${a:?} $((1 / b)) ~nobody-here; [[ -n $a ]]'],
    ['zsh', 'ls <1-9>.txt; { ls } always { ls }'],
    ['zsh', 'foreach f (a b)\nls\nend'],
    ['fish', 'for f in (ls); if test -f $f; echo $f; else if true; ls; end; end'],
    ['fish', 'set -x A 1; and string upper a; or not ls'],
    ['fish', 'function hi; echo $argv[1]; end; hi'],
    ['fish', 'switch a; case "*"; ls; end | cat'],
    ['fish', 'ls 2>| cat; ls &| cat; ls >? out'],
    ['fish', 'while read -l a; math "($a + 1)"; end < notes.txt'],
  ])('%s accepts %j', async (shell, command) => {
    expect(await check(command, shell)).toEqual(CLEAN);
  });

  test.each([
    ['bash', 'cat <<E\na\n  E', 'heredoc is never closed'],
    ['zsh', 'cat <<E\na', 'heredoc is never closed'],
    ['bash', '[[ a b ]]', 'cannot parse'],
    ['zsh', 'shopt -s globstar', 'builtin of bash'],
    ['fish', 'for f in *; do ls; done', 'with no do or done'],
    ['fish', 'echo $?', '`$status`'],
  ])('%s refuses %j', async (shell, command, words) => {
    expect(faultsOf(await check(command, shell))).toContain(words);
  });
});

test.each([
  'crate -ao out --output=x --no-color --dry-run -fwide -f wide --col -5 --help',
  'crate -o --odd -- --odder',
  'crate $FLAGS -$X',
  'uncrate --all',
  'barrel -qv -n3',
  'depot -a ship --air',
  'depot unlisted --anything',
  'pageless --anything',
  'torn --anything',
  'PATH=/opt/x gti',
  'source env.sh; gti',
  'cd src && ./built',
  '$EDITOR notes.txt',
  'echo $YOUR_NAME',
])('%j raises no alarm', async (command) => {
  expect(await check(command)).toEqual(CLEAN);
});

test.each([
  ['crate -az', 'no flag `-z`'],
  ['sudo barrel -x', 'Its flags: -n -q'],
  ['depot ship --rail', 'depot-ship has no flag `--rail`'],
  ['cd /path/to/project', 'placeholder'],
  ['crate "Bearer YOUR_API_TOKEN"', 'placeholder'],
  ['crate sk-your-api-key', 'placeholder'],
  ['kill [PID]', 'placeholder'],
])('%j is a sure fault', async (command, words) => {
  expect(faultsOf(await check(command))).toContain(words);
});

test.each([
  ['crate --secret', 'no flag'],
  ['crate -m', 'no flag'],
  ['pallet --other', 'no flag'],
  ['ls || gti', 'not found'],
  ['pageless; gti', 'not found'],
  ['src', 'not found'],
  ['echo /path/to/x', 'looks like a placeholder'],
  ['crate {branch_name}', 'looks like a placeholder'],
  ['crate fix-your-name-bug', 'looks like a placeholder'],
  [`echo ${'a'.repeat(1_000_000)}`, 'too long'],
])('case %# is only a doubt', async (command, words) => {
  expect(await check(command)).toEqual({ faults: [], doubts: [expect.stringContaining(words)] });
});

describe.skipIf(lacksSystemPages())('the pages of this system', () => {
  const system = { environment: { PATH: '/usr/bin:/bin' } };

  test.each([
    'ls -lAhtr -1',
    "grep -rniE --include='*.c' -A3 -e -x .",
    'find . -maxdepth 1 -mtime -7 -perm -u+x -not -name -x -exec grep -q a {} +',
    'tar -czvf a.tgz --exclude=x -C src .',
  ])('%j passes', async (command) => {
    expect(await check(command, 'bash', system)).toEqual(CLEAN);
  });

  test('a letter that works, though its page omits it, is no fault', async () => {
    expect((await check('df -m', 'bash', system)).faults).toEqual([]);
  });

  test.each(['ls --sort-by-size', 'grep --recursive-search a .', 'find . -older 5', 'df -q'])(
    '%j is a sure fault',
    async (command) => {
      expect(faultsOf(await check(command, 'bash', system))).toContain('has no flag');
    },
  );
});
