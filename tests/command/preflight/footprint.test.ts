import { describe, expect, test } from 'vitest';
import { footprintOf } from '../../../src/command/preflight/footprint.js';
import { whyUnfinished } from '../../../src/command/preflight/unfinished.js';
import { testHome } from '../../support/home.js';

const files = {
  'strict.sh': 'set -eu\nA=1',
  'outer.sh': '. ./strict.sh',
  'sub/mask.sh': 'umask 077',
  activate: 'if [ "$0" = activate ]; then exit 33; fi\noff() { set +h; }\nexport V=1',
};

function footprint(command, program = 'bash', kind = 'hooked') {
  const functions = new Set(program === 'fish' ? [] : ['__panemate_apart']);
  const known = { program, cwd: testHome(files).home, environment: {}, aliases: new Map([['q', 'exit']]), functions };
  const found = footprintOf(command, { kind, program }, kind === 'hooked' ? known : undefined);
  return { ...found, typed: found.enclose(command) };
}

describe('a line', () => {
  test.each([
    'cd sub && export A=1',
    'set; set -o; set -- a b; shopt; shopt -s; trap; trap -p; umask; umask -S; ulimit -n; ulimit -a',
    '(set -e; exit 1); bash -c "set -e; exit"; echo $(exit 1); ssh far exit',
    'while IFS= read -r l; do echo "set -e"; done < a',
    'ls | while read l; do exit; done',
    'set -a; . ./.env; set +a',
    'source activate && pip list',
    'find . -exec ls {} +; docker exec a ls',
  ])('that leaves nothing behind runs as it is: %s', (command) => {
    expect(footprint(command)).toMatchObject({ typed: command, notes: [], warnings: [], faults: [] });
  });

  test.each([
    ['set -euo pipefail; make', '`set -euo pipefail`'],
    ['make || exit 1', '`exit 1`'],
    ['make || q', '`exit`'],
    ['trap "rm t" EXIT; make', '`trap … EXIT`'],
    ['exec >log 2>&1; make', '`exec >log 2>&1`'],
    ['exec make', '`exec`'],
    ['umask 077; ulimit -n 64; touch a', '`umask 077`, `ulimit -n 64`'],
    ['shopt -s dotglob; ls *', '`shopt -s dotglob`'],
    ['IFS=,; for a in $b; do echo $a; done', '`IFS=…`'],
    ['f() { exit 2; }; f', '`exit 2`'],
    ['builtin set -x; make', '`set -x`'],
  ])('with steps runs in a subshell: %s', (command, named) => {
    const notes = [`runs in a subshell, to keep ${named} from your shell`];
    expect(footprint(command)).toMatchObject({ typed: `( ${command} )`, notes, warnings: [] });
    expect(footprint(command, 'bash', 'subprocess').typed).toBe(command);
  });

  test.each([
    ['set -o errexit', '`set -o errexit` stays on in your shell, which then closes when a command fails.'],
    ['umask 022', '`umask 022` stays in effect in your shell.'],
    ['trap "echo x" INT', '`trap … INT` stays in effect in your shell.'],
    ['exit', '`exit` closes your shell.'],
    ['echo a >> ~/.bashrc && exec $SHELL -l', '`exec` replaces your shell.'],
    ['source outer.sh', '`set -eu` in `outer.sh` stays on in your shell, which then closes when a command fails.'],
    ['cd sub && . ./mask.sh && make', '`umask 077` in `./mask.sh` stays in effect in your shell.'],
  ])('that is meant to change the shell says so: %s', (command, warning) => {
    expect(footprint(command)).toMatchObject({ typed: command, warnings: [warning], faults: [] });
  });

  test('is read as its own shell would', () => {
    expect(footprint('ls | while read l; do exit; done', 'zsh').notes).toHaveLength(1);
    expect(footprint('options[noclobber]=on; make', 'zsh').notes).toHaveLength(1);
    expect(footprint('TRAPINT() { echo no; }; make', 'zsh').notes).toHaveLength(1);
    expect(footprint('TRAPINT() { echo no; }', 'zsh').warnings).toHaveLength(1);
    expect(footprint('set -e A; set -x B 1', 'fish').warnings).toEqual([]);
    expect(footprint('function f --on-event fish_prompt; ls; end', 'fish').warnings).toHaveLength(1);
  });

  test.each([
    ['make; or exit 1', 'fish', 'hooked'],
    ['set -e; cd sub; make', 'sh', 'hookless'],
  ])('that no subshell can serve goes back to the model: %s', (command, program, kind) => {
    const one = [expect.any(String)];
    expect(footprint(command, program, kind)).toMatchObject({ typed: command, warnings: one, faults: one });
  });
});

const INPUTS = {
  sqlite3: [
    ['.tables', '.mode csv\n.once a\nselect 1; -- done', "select ';\n.a', 1\n.5;", 'select 1;\n.quit', 'select (1;'],
    ['delete from t', "select 'a;", 'select 1; delete from t -- ;', 'select 1; /* a', 'select t\n.a', 'select "a;'],
    ['create trigger a after insert on t begin select 1; end;'],
    ['create temp trigger a after insert on t begin select 1;'],
  ],
  psql: [
    ['\\dt', 'select 1 \\gx', "select E'\\'';", "do $a$ begin; '$a$;", 'select $1;', "\\copy t from 'a'", 'quit'],
    ['delete from t', 'select (1;', 'do $$ begin;', 'select 1\n\\echo a'],
  ],
  mysql: [
    ['select 1\\G', "select 'it\\'s';", 'use shop'],
    ['drop table t', 'select `a;'],
  ],
  python: [
    ['for a in b:\n  print(":(")', "a = '''(\n'''", 'a[1:]  # ('],
    ['print((1)', 'a = """b', 'if a:', 'a = 1 + \\'],
  ],
  node: [
    ['a.split(/[(]/)', '`(${a}`', 'a / (b / c) // {'],
    ['function f() {', '`a', '[1,'],
  ],
};

test.each(Object.keys(INPUTS))('input for %s is told finished or not', (repl) => {
  for (const [index, inputs] of INPUTS[repl].entries()) {
    for (const input of inputs) expect(whyUnfinished(input, repl) !== undefined, input).toBe(index % 2 === 1);
  }
});
