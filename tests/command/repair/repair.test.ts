import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { repairByRule } from '../../../src/command/repair/repair.js';
import { testHome } from '../../support/home.js';
import { missing, SHELLS } from '../../support/programs.js';
import { programFolder } from '../../support/setup.js';

const FILES = {
  'Documents/my notes.txt': 'a',
  'src/main.js': '',
  'log1.txt': '',
  'deploy.sh': 'echo deployed',
  'package.json': '{"scripts":{"build":"true"}}',
  Makefile: 'build:\n\ttrue\n',
  '.gitconfig': '[user]\nname = a\nemail = a@b.c\n[init]\ndefaultBranch = main\n',
  '.npmrc': 'update-notifier=false',
};

/** A home in which `repair` really runs the command, and gives the rules what it printed. */
function workplace(program = 'bash', programs = {}) {
  const { home, env } = testHome(FILES);
  const environment = { ...env, PATH: `${programFolder(programs)}:${env.PATH}` };
  const facts = { program, cwd: home, environment, aliases: new Map([['gst', 'git status']]), functions: new Set() };
  const flags = program === 'fish' ? ['--no-config', '-c'] : ['-c'];
  const run = (command) => spawnSync(program, [...flags, command], { cwd: home, env: environment, encoding: 'utf8' });
  const given = (command, output, { exitCode = 1, outputSeen = 'whole', isRoot = false } = {}) =>
    repairByRule({ command, cwd: home, exitCode, output, outputSeen }, facts, isRoot)?.command;
  function repair(command, outputSeen = 'whole') {
    const { status, stdout, stderr } = run(command);
    expect(status).not.toBe(0);
    return given(command, outputSeen === 'missing' ? '' : stdout + stderr, { exitCode: status, outputSeen });
  }
  return { home, run, repair, given };
}

for (const shell of SHELLS) {
  test.skipIf(missing(shell, 'git'))(`slips in ${shell} are mended, and the repair runs`, () => {
    const { repair, run } = workplace(shell);
    const expected = {
      'gti --version': 'git --version',
      'sl -l': 'ls -l',
      'ls-la': 'ls -la',
      "echo 'gerp  x' | gerp gerp": "echo 'gerp  x' | grep gerp",
      'env A=1 mkdri new': 'env A=1 mkdir new',
      'cd ~/Docmuents': 'cd ~/Documents',
      'cat "documents/my ntoes.txt"': 'cat Documents/my\\ notes.txt',
      'wc -l < scr/main.js': 'wc -l < src/main.js',
      './deploy.sh now': 'chmod +x ./deploy.sh && ./deploy.sh now',
      './deplyo.sh': './deploy.sh',
      'deploy.sh': './deploy.sh',
      'mkdir one/two': 'mkdir -p one/two',
      'cp src copy': 'cp -R src copy',
    };
    for (const [command, repaired] of Object.entries(expected)) {
      expect(repair(command), command).toBe(repaired);
      expect(run(repaired).status, repaired).toBe(0);
    }
  });
}

test.skipIf(missing('git'))("git's own words are followed", () => {
  const { repair, run } = workplace();
  run('git init . && git commit --allow-empty -m a && git init --bare o.git && git remote add origin o.git');
  run('git switch -c topic && git commit --allow-empty -m b && git switch main');
  expect(repair('git stauts -s')).toBe('git status -s');
  expect(repair('git -C . comit -m "comit it"')).toBe('git -C . commit -m "comit it"');
  expect(repair('git commit -amend')).toBe('git commit --amend');
  expect(repair('git status --shrot')).toBe('git status --short');
  expect(repair('git add pakage.json')).toBe('git add package.json');
  expect(repair('git push')).toBe('git push --set-upstream origin main');
  expect(repair('git branch -d topic')).toBe('git branch -D topic');
  expect(repair('git pull')).toBeUndefined();
  expect(repair('git commit -m nothing')).toBeUndefined();
});

test.skipIf(missing('npm'))('npm and node', () => {
  const { repair } = workplace();
  expect(repair('npm outdted -g')).toBe('npm outdated -g');
  expect(repair('npm build')).toBe('npm run build');
  expect(repair('npm run biuld')).toBe('npm run build');
  expect(repair('node src/mian.js')).toBe('node src/main.js');
});

// Printed by the real programs, which CI does not install.
test.each([
  [
    'cargo biuld -q',
    'error: no such command: `biuld`\n\nhelp: a command with a similar name exists: `build`',
    'cargo build -q',
  ],
  [
    'cargo build --relase',
    "error: unexpected argument '--relase' found\n\n  tip: a similar argument exists: '--release'",
    'cargo build --release',
  ],
  ['pip instal x', 'ERROR: unknown command "instal" - maybe you meant "install"', 'pip install x'],
  ['kubectl gte pods', 'Error: unknown command "gte" for "kubectl"\n\nDid you mean this?\n\tget\n', 'kubectl get pods'],
  ['terraform plna', 'Terraform has no command named "plna". Did you mean "plan"?', 'terraform plan'],
  ['make biuld', "make: *** No rule to make target 'biuld'.  Stop.", 'make build'],
  ['go biuld', "go biuld: unknown command\nRun 'go help' for usage.", undefined],
  ['ls --colr', "ls: unrecognized option '--colr'\nTry 'ls --help' for more information.", undefined],
])('%s', (command, output, repaired) => {
  expect(workplace().given(command, output)).toBe(repaired);
});

describe('sudo', () => {
  /** Root may write anything, so then the command is run as nobody. */
  function asUser(command) {
    const place = workplace('bash', { sudo: '' });
    chmodSync(place.home, 0o755);
    mkdirSync(join(place.home, 'locked'), { mode: 0o555 });
    const uid = process.geteuid() === 0 ? 65534 : undefined;
    const { stderr } = spawnSync('bash', ['--norc', '-c', command], { cwd: place.home, uid, encoding: 'utf8' });
    expect(place.given(command, stderr, { isRoot: true })).toBeUndefined();
    return place.given(command, stderr);
  }

  test('goes before the program that was refused', () => {
    expect(asUser('echo a && LANG=C touch locked/a')).toBe('echo a && LANG=C sudo touch locked/a');
  });

  test('a redirect goes through tee', () => {
    expect(asUser('echo a >> locked/a')).toBe('echo a | sudo tee -a locked/a >/dev/null');
  });

  test('is not offered where root would not help', () => {
    const { given } = workplace('bash', { sudo: '' });
    expect(given('ssh web1', 'me@web1: Permission denied (publickey).')).toBeUndefined();
    expect(given('cd /root', 'bash: cd: /root: Permission denied')).toBeUndefined();
    expect(given('sudo touch /x', "touch: cannot touch '/x': Operation not permitted")).toBeUndefined();
  });
});

test('with no output, only what the files prove is mended', () => {
  const { repair } = workplace();
  expect(repair('gts', 'missing')).toBe('gst');
  expect(repair('cd Docmuents', 'missing')).toBe('cd Documents');
  expect(repair('./deploy.sh', 'missing')).toMatch(/^chmod/);
  expect(repair('false scr', 'missing')).toBeUndefined();
});

test('what is no slip is left to the model', () => {
  const { repair, given } = workplace('bash', { top: '' });
  for (const command of ['btop --no-such-flag', 'cat log2.txt', 'qqqzzz', 'false', 'cd Makefil'])
    expect(repair(command), command).toBeUndefined();
  const traceback = "  File \"main.py\", line 1\nNameError: name 'mian' is not defined. Did you mean: 'main'?";
  expect(given('python3 main.py', traceback)).toBeUndefined();
});

test("a program's output and a file's name stay text", () => {
  const { given, repair, run, home } = workplace();
  expect(given('git push', 'To mend it, run:\n  git push; touch x')).toBeUndefined();
  expect(given('git push', 'To mend it, run `rm -r src`')).toBeUndefined();
  run("touch 'report$(touch x)'");
  expect(run(repair("cat 'reprot$(touch x)'")).status).toBe(0);
  expect(run(`test -e ${join(home, 'x')}`).status).toBe(1);
});
