import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { rateCommand } from '../../../src/command/risk/rate.js';
import { factsOf } from './facts.js';

const riskOf = async (command, facts) => (await rateCommand(command, facts && factsOf(facts))).risk;

test('names an alias whose expansion is the reason', async () => {
  const facts = factsOf({ aliases: { tidy: 'git clean -fd', rm: 'rm -i' } });
  expect((await rateCommand('tidy', facts)).reasons[0]).toBe('the alias tidy runs git');
  expect((await rateCommand('rm a', facts)).reasons).toEqual(['deletes a']);
});

test('gives the harshest reasons first', async () => {
  expect(await rateCommand('ls && mkdir a && git reset --hard', factsOf())).toMatchObject({
    risk: 'danger',
    reasons: ['discards uncommitted changes', 'creates files or folders', expect.any(String)],
  });
});

describe("the shell's facts", () => {
  test.each([
    ['ll', { aliases: { ll: 'ls -l', ls: 'ls --color=auto' } }, 'read'],
    ['ls a', { aliases: { ls: 'rm -rf' } }, 'danger'],
    ['\\ls a', { aliases: { ls: 'rm -rf' } }, 'read'],
    ['ls', { functions: ['ls'] }, 'change'],
    ['command ls', { functions: ['ls'] }, 'read'],
    ['rm -r a', { functions: ['rm'] }, 'danger'],
    ['cat $CONF', { environment: { CONF: '/etc/shadow' } }, 'danger'],
    ['cat $CONF', { environment: { CONF: '/etc/hosts' } }, 'read'],
    ['ls $constructor ~constructor', {}, 'read'],
    ['cat config', { cwd: '/nowhere/home/.kube' }, 'danger'],
    ['ls # a; rm -r b', { program: 'bash' }, 'read'],
    ['ls # a; rm -r b', { program: 'zsh' }, 'danger'],
  ])('%s with %j is %s', async (command, facts, risk) => expect(await riskOf(command, facts)).toBe(risk));
});

describe('in a real repository', () => {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), 'risk-')));
  afterAll(() => rmSync(cwd, { recursive: true }));
  const files = [
    'node_modules/a',
    'web/dist/a',
    'build/tracked',
    'data/a',
    'out/a',
    'keys/server.key',
    '.env',
    'notes',
  ];
  for (const file of files) {
    mkdirSync(dirname(join(cwd, file)), { recursive: true });
    writeFileSync(join(cwd, file), '');
  }
  writeFileSync(join(cwd, '.gitignore'), 'node_modules/\ndist\nbuild\ndata\ntarget\n');
  symlinkSync('data', join(cwd, 'target'));
  symlinkSync('.env', join(cwd, 'settings'));
  execFileSync('git', ['init', '-q'], { cwd });
  execFileSync('git', ['add', '-f', 'build/tracked'], { cwd });

  test.each([
    ['rm -rf node_modules web/dist/', 'change'],
    ['cd web && rm -rf dist/*', 'change'],
    ['rm -rf node_modules data', 'danger'],
    ['rm -rf build', 'danger'],
    ['rm -rf out', 'danger'],
    ['rm -rf target/', 'danger'],
    ['mv data dist && rm -rf dist', 'danger'],
    ['cd "$X" && rm -rf node_modules', 'danger'],
    ['ssh web1 rm -rf node_modules', 'danger'],
    ['cat settings', 'danger'],
    ['cat k*/*', 'danger'],
    ['cat web/*/*', 'read'],
    ['grep -r API_KEY .', 'change'],
    ['grep -r API_KEY web', 'read'],
    ['git checkout notes', 'danger'],
    ['git checkout topic', 'change'],
  ])('%s is %s', async (command, risk) => expect(await riskOf(command, { cwd })).toBe(risk));
});

describe('what cannot be checked', () => {
  test.each([
    ['length', `echo ${'a'.repeat(100_000)}`],
    ['commands', 'ls;'.repeat(1001)],
    ['nesting', `${'echo $('.repeat(100)}ls${')'.repeat(100)}`],
    ['nested length', `echo ${'$('.repeat(9)}${'a'.repeat(90_000)}${')'.repeat(9)}`],
    ['substitutions', `echo ${'$('.repeat(40_000)}`],
    ['files', `cat ${'a/*/b '.repeat(3000)}`],
  ])('a line past the limit on %s is a danger', async (_limit, command) => {
    const { risk, reasons } = await rateCommand(command);
    expect([risk, reasons[0]]).toEqual(['danger', expect.stringContaining('cannot be checked')]);
  });

  test('a long line within the limits is still proven', async () => {
    expect(await riskOf(`cat ${'src/a.ts '.repeat(1000)}`, {})).toBe('read');
  });

  test('no text after a destructive line makes it milder, or makes the rating throw', async () => {
    const pieces = [
      ...'\'"`$(){}[]<>|&;#\\*~= \n',
      'ls',
      'sed',
      'awk',
      'git',
      'sudo',
      'xargs',
      'sh -c',
      '-x',
      'if',
      'constructor',
    ];
    const tails = fc.array(fc.constantFrom(...pieces), { maxLength: 20 }).map((parts) => parts.join(''));
    const staysDanger = async (tail) => (await riskOf(`rm -r a\n${tail}`)) === 'danger';
    await fc.assert(fc.asyncProperty(tails, staysDanger), { seed: 5, numRuns: 500 });
  });
});
