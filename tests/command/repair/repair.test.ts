import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { repairByRule } from '../../../src/command/repair/repair.js';
import { testHome } from '../../support/home.js';
import { missing, SHELLS } from '../../support/programs.js';
import { programFolder } from '../../support/setup.js';

const FILES = {
  'Documents/my notes.txt': 'a',
  'src/main.js': '',
  'log1.txt': '',
  'old work/test.h': '',
  '.venv/a': '',
  'tool.js': '',
  'deploy.sh': 'echo deployed',
  'package.json': '{"scripts":{"build":"true","test":"true"}}',
  Makefile: 'build:\n\ttrue\n',
  '.gitconfig': '[user]\nname = a\nemail = a@b.c\n[init]\ndefaultBranch = main\n',
  '.npmrc': 'update-notifier=false',
};

/** A home in which `repair` really runs the command, and gives the rules what it printed. */
function workplace(program = 'bash', programs = {}) {
  const { home, env } = testHome(FILES);
  const environment = { ...env, MANPATH: join(home, 'man'), PATH: `${programFolder(programs)}:${env.PATH}` };
  const facts = { program, cwd: home, environment, aliases: new Map([['gst', 'git status']]), functions: new Set() };
  const flags = program === 'fish' ? ['--no-config', '-c'] : ['-c'];
  const run = (command) => spawnSync(program, [...flags, command], { cwd: home, env: environment, encoding: 'utf8' });
  const given = async (command, output, { exitCode = 1, outputSeen = 'whole', isRoot = false, cwd = home } = {}) =>
    (await repairByRule({ command, cwd, exitCode, output, outputSeen }, facts, isRoot))?.command;
  function repair(command, outputSeen = 'whole') {
    const { status, stdout, stderr } = run(command);
    expect(status).not.toBe(0);
    return given(command, outputSeen === 'missing' ? '' : stdout + stderr, { exitCode: status, outputSeen });
  }
  return { home, run, repair, given };
}

for (const shell of SHELLS) {
  test.skipIf(missing(shell, 'git'))(`slips in ${shell} are mended, and the repair runs`, async () => {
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
      'rm copy': 'rm -r copy',
      'cd old work': 'cd old\\ work',
      'cat ~/Documents/my notes.txt': 'cat ~/Documents/my\\ notes.txt',
      'cd/usr': 'cd /usr',
      './tool.js': 'node ./tool.js',
      'cp log1.txt scr/mian.js': 'cp log1.txt src/mian.js',
      'echo a > scr/out.txt': 'echo a > src/out.txt',
    };
    for (const [command, repaired] of Object.entries(expected)) {
      expect(await repair(command), command).toBe(repaired);
      expect(run(repaired).status, repaired).toBe(0);
    }
  });
}

test.skipIf(missing('git'))("git's own words are followed", async () => {
  const { repair, run } = workplace();
  run('git init . && git commit --allow-empty -m a && git init --bare o.git && git remote add origin o.git');
  run('git switch -c topic && git commit --allow-empty -m b && git switch main');
  expect(await repair('git stauts -s')).toBe('git status -s');
  expect(await repair('git -C . comit -m "comit it"')).toBe('git -C . commit -m "comit it"');
  expect(await repair('git commit -amend')).toBe('git commit --amend');
  expect(await repair('git status --shrot')).toBe('git status --short');
  expect(await repair('git add pakage.json')).toBe('git add package.json');
  expect(await repair('git push')).toBe('git push --set-upstream origin main');
  const trial = await repair('git push --dry-run');
  expect(trial).toBe('git push --dry-run --set-upstream origin main');
  expect([run(trial).status, run('git ls-remote origin').stdout]).toEqual([0, '']);
  expect(await repair('git branch -d topic')).toBe('git branch -D topic');
  expect(await repair('git git status')).toBe('git status');
  expect(await repair('gitstatus')).toBe('git status');
  expect(await repair('$ git status')).toBe('git status');
  expect(await repair('git add -n . && git comit')).toBe('git add -n . && git commit');
  expect(await repair('git stash lsit')).toBe('git stash list');
  expect(await repair('git switch topci')).toBe('git switch topic');
  run('git pack-refs --all');
  expect(await repair('git checkout topci')).toBe('git checkout topic');
  expect(await repair('git push orgin main')).toBe('git push origin main');
  expect(await repair('git unstage a')).toBeUndefined();
  expect(await repair('git switch topic2')).toBeUndefined();
  expect(await repair('git branch -D topics')).toBeUndefined();
  expect(await repair('git pull')).toBeUndefined();
  expect(await repair('git commit -m nothing')).toBeUndefined();
});

test.skipIf(missing('npm'))('npm and node', async () => {
  const { repair } = workplace();
  expect(await repair('npm outdted -g')).toBe('npm outdated -g');
  expect(await repair('npm build')).toBe('npm run build');
  expect(await repair('npm run biuld')).toBe('npm run build');
  expect(await repair('node src/mian.js')).toBe('node src/main.js');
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
  ['go biuld', "go biuld: unknown command\nRun 'go help' for usage.", 'go build'],
  ['go mod tdiy', "go mod: unknown command\nRun 'go help mod' for usage.", 'go mod tidy'],
  [
    'npm run tset',
    'npm error Missing script: "tset"\nnpm error Did you mean this?\nnpm error   npm set',
    'npm run test',
  ],
  ['npm run lint', 'npm error Missing script: "lint"\nnpm error Did you mean this?\nnpm error   npm link', undefined],
  ['npm tset', 'Unknown command: "tset"\n\nDid you mean this?\n  npm set # Set a value', 'npm run test'],
  ['apt isntall jq', 'E: Invalid operation isntall', 'apt install jq'],
  ['docker frob', 'docker: unknown command: docker frob', undefined],
])('%s', async (command, output, repaired) => {
  expect(await workplace().given(command, output)).toBe(repaired);
});

describe('sudo', () => {
  /** Root may write anything, so then the command is run as nobody. */
  async function asUser(command) {
    const place = workplace('bash', { sudo: '' });
    chmodSync(place.home, 0o755);
    mkdirSync(join(place.home, 'locked'), { mode: 0o555 });
    const uid = process.geteuid() === 0 ? 65534 : undefined;
    const { stderr } = spawnSync('bash', ['--norc', '-c', command], { cwd: place.home, uid, encoding: 'utf8' });
    expect(await place.given(command, stderr, { isRoot: true })).toBeUndefined();
    return place.given(command, stderr);
  }

  test('goes before the program that was refused, and before its variables', async () => {
    expect(await asUser('echo a && LANG=C touch locked/a')).toBe('echo a && sudo LANG=C touch locked/a');
  });

  test.skipIf(process.geteuid() === 0)('is seen from the files, in any language', async () => {
    const { given, home } = workplace('bash', { sudo: '' });
    mkdirSync(join(home, 'locked'), { mode: 0o555 });
    expect(await given('touch locked/a', "touch: 'locked/a': Keine Berechtigung")).toBe('sudo touch locked/a');
    expect(await given('touch src/a', "touch: 'src/a': Kein Platz mehr")).toBeUndefined();
  });

  test('a redirect goes through tee', async () => {
    expect(await asUser('echo a >> locked/a')).toBe('echo a | sudo tee -a locked/a >/dev/null');
  });

  test('is not offered where root would not help', async () => {
    const { given } = workplace('bash', { sudo: '' });
    expect(await given('ssh web1', 'me@web1: Permission denied (publickey).')).toBeUndefined();
    expect(await given('cd /root', 'bash: cd: /root: Permission denied')).toBeUndefined();
    expect(await given('sudo touch /x', "touch: cannot touch '/x': Operation not permitted")).toBeUndefined();
  });
});

test('a flag or a subcommand is looked up in the manual page', async () => {
  const { given, home } = workplace('bash', { pack: '' });
  mkdirSync(join(home, 'man/man1'), { recursive: true });
  writeFileSync(
    join(home, 'man/man1/pack.1'),
    '.TH PACK 1\n.SH OPTIONS\n.TP\n\\-\\-reverse\nTurns it round.\n.TP\nsqueeze\nPacks.\n',
  );
  expect(await given('pack --revrese a', "pack: unrecognized option '--revrese'")).toBe('pack --reverse a');
  expect(await given('pack sqeeze a', 'Unknown command sqeeze')).toBe('pack squeeze a');
  expect(await given('pack --quiet', "pack: unrecognized option '--quiet'")).toBeUndefined();
});

test('a `cd` that has worked is not made again', async () => {
  const { given, home } = workplace();
  const started = { cwd: dirname(home), exitCode: 127 };
  expect(await given(`cd ${basename(home)} && sl`, 'bash: sl: command not found', started)).toBe('ls');
  expect(await given('cd src && sl', 'bash: sl: command not found')).toBe('cd src && ls');
});

test('a file that may be gone, or is of another kind, does not give way to its neighbour', async () => {
  const { repair } = workplace();
  for (const command of ['rm -r srcs', 'rm package.jso', 'cat "old work/test.c"', 'cat .env', './log1.txt'])
    expect(await repair(command), command).toBeUndefined();
  expect(await repair('rm pakcage.json')).toBe('rm package.json');
});

test('a program that is not installed is no slip for an obscure one', async () => {
  const { given } = workplace('bash', { wub: '', 'zork3.11': '', frobnicate: '' });
  const repair = (name, rest = 'command not found') => given(name, `${name}: ${rest}`, { exitCode: 127 });
  expect(await repair('wuz')).toBeUndefined();
  expect(await repair('gind')).toBe('find');
  expect(await repair('pind')).toBeUndefined();
  expect(await repair('wuv')).toBe('wub');
  expect(await repair('zork3.12')).toBeUndefined();
  expect(await repair('frobnicat')).toBe('frobnicate');
  expect(await repair('frobnicat', 'not found, but can be installed with:')).toBeUndefined();
});

test('with no output, only what the files prove is mended', async () => {
  const { repair } = workplace();
  expect(await repair('gts', 'missing')).toBe('gst');
  expect(await repair('cd Docmuents', 'missing')).toBe('cd Documents');
  expect(await repair('./deploy.sh', 'missing')).toMatch(/^chmod/);
  expect(await repair('false scr', 'missing')).toBeUndefined();
});

test('what is no slip is left to the model', async () => {
  const { repair, given } = workplace('bash', { top: '' });
  for (const command of ['btop --no-such-flag', 'cat log2.txt', 'qqqzzz', 'false', 'cd Makefil'])
    expect(await repair(command), command).toBeUndefined();
  const traceback = "  File \"main.py\", line 1\nNameError: name 'mian' is not defined. Did you mean: 'main'?";
  expect(await given('python3 main.py', traceback)).toBeUndefined();
});

test("a program's output and a file's name stay text", async () => {
  const { given, repair, run, home } = workplace();
  expect(await given('git push', 'To mend it, run:\n  git push; touch x')).toBeUndefined();
  expect(await given('git push', 'To mend it, run `rm -r src`')).toBeUndefined();
  run("touch 'report$(touch x)'");
  expect(run(await repair("cat 'reprot$(touch x)'")).status).toBe(0);
  expect(run(`test -e ${join(home, 'x')}`).status).toBe(1);
});
