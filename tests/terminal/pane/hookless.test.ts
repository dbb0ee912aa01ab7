import { existsSync } from 'node:fs';
import { hostname, userInfo } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lacking, missing, SHELLS } from '../../support/programs.js';
import { enterCommand } from '../../support/shells.js';
import { attached, finished } from './attached.js';
import { SSHD, startSshd } from './sshd.js';

const COMMANDS = [
  ['echo one\necho two; false', 'one\ntwo\n', 1],
  [`echo "hi!there" # it's a comment`, 'hi!there\n'],
  ["printf '%s\\n' 'a\tb' 'žluť 日本語'", 'a\tb\nžluť 日本語\n'],
  ['find . -maxdepth 0 -exec echo found {} \\;', 'found .\n'],
  [`printf %s '${'abcdefghi '.repeat(2000)}' | wc -c | tr -d ' '`, '20000\n'],
  ['printf tail', 'tail'],
];
const FREE = { kind: 'hookless', busy: undefined };

async function expectCommandsToRun({ run, start, pane, reaches }) {
  for (const [command, output, code] of COMMANDS) expect(await run(command)).toMatchObject(finished(output, code));
  const malformed = await run('echo "open');
  expect(malformed.state).toBe('finished');
  expect(malformed.exitCode).not.toBe(0);
  const sleeping = await start(`sh -c 'echo as''leep; exec sleep 600'`);
  await pane.waitFor('asleep');
  sleeping.interrupt();
  expect(await sleeping.outcome).toMatchObject({ state: 'interrupted' });
  await reaches(FREE);
}

describe.skipIf(missing('tmux', ...SHELLS))('a shell with no hooks', () => {
  test.each(['sh', ...SHELLS])('%s runs commands, and tells their true output and status', async (program) => {
    const watcher = await attached(program, { hooks: false, files: { 'sub/x': '' } });
    const { shell, run, home, pane } = watcher;
    const first = await shell.place();
    expect(first).toMatchObject({ ...FREE, program, remote: false, cwd: home });
    expect(await shell.facts()).toBeUndefined();
    await expectCommandsToRun(watcher);
    await run('cd sub');
    expect(await run('touch never', { place: first })).toMatchObject({ state: 'moved' });
    pane.type('touch glued');
    await pane.waitFor('glued');
    expect(await run('ls')).toMatchObject({ state: 'busy' });
    pane.type(' && ');
    await pane.waitFor('glued &&');
    expect(await run('ls')).toMatchObject({ state: 'busy' });
  });

  test('and a hooked one can each be started by a card, but a question is no prompt', async () => {
    const { run, start, pane, reaches } = await attached('bash');
    const asking = await start(`sh -c 'printf "Price in $ "; read price'`);
    await asking.waitsFor('question');
    pane.enter('5');
    expect(await asking.outcome).toMatchObject({ state: 'finished' });
    expect(await run('bash --rcfile .bashrc')).toMatchObject({ opened: 'the prompt of another bash' });
    await reaches({ kind: 'hooked', busy: undefined });
    expect(await run(`PS1='inner$ ' sh`)).toMatchObject({ opened: 'the prompt of another sh' });
    expect(await run('echo inside')).toMatchObject(finished('inside\n'));
  });

  test('is found inside a hooked one, and is busy while it runs something', async () => {
    const { pane, reaches, run, shell } = await attached('bash');
    pane.enter(`PS1='inner$ ' sh`);
    await reaches({ ...FREE, program: 'sh' });
    await enterCommand(pane, 'echo seen', 'inner$');
    expect((await shell.takeActivity())[0].screen).toContain('inner$ echo seen\nseen');
    pane.enter('cat');
    await reaches({ kind: 'hookless', busy: 'cat is running' });
    pane.press('C-d');
    await reaches(FREE);
    pane.enter('echo "open');
    await reaches({ busy: 'a continuation prompt is open' });
    pane.enter('"');
    await reaches(FREE);
    expect(await run('exit')).toMatchObject({ state: 'shell_gone' });
    await reaches({ kind: 'hooked', busy: undefined });
  });
});

describe.skipIf(missing('tmux', 'ssh', 'python3', ...SHELLS) || lacking('sshd', SSHD))('over ssh', () => {
  async function connected(farShell) {
    const [sshd, watcher] = await Promise.all([startSshd(farShell), attached('bash')]);
    watcher.pane.enter(sshd.connect);
    await watcher.pane.waitFor(/^far\$/m);
    await watcher.reaches({ ...FREE, remote: true });
    return { ...watcher, far: sshd.folder };
  }

  test.each([
    ['bash', 'bash --norc +o history'],
    ['sh', 'sh -i'],
    ['zsh', 'zsh -f'],
    ['fish', `fish -NC 'function fish_prompt; echo -n "far\\$ "; end'`],
  ])('%s runs commands, and then is known', async (program, farShell) => {
    const watcher = await connected(farShell);
    expect(await watcher.shell.place()).toMatchObject({ via: 'ssh far', host: undefined, cwd: undefined });
    expect(await watcher.shell.facts()).toBeUndefined();
    await expectCommandsToRun(watcher);
    const known = { program, remote: true, host: hostname(), user: userInfo().username, cwd: watcher.far };
    expect(await watcher.shell.place()).toMatchObject(known);
  });

  test('nothing runs in another folder, at a password prompt or after the connection drops', async () => {
    const { run, shell, pane, far, home, reaches } = await connected('sh -i');
    await run('true');
    const approved = await shell.place();
    await enterCommand(pane, 'cd sub', 'far$');
    await reaches({ cwd: `${far}/sub` });
    expect(await run('touch never', { place: approved })).toMatchObject({ state: 'moved' });
    expect(await shell.place()).toMatchObject({ cwd: `${far}/sub` });

    pane.enter(`stty -echo; printf 'Pass%s: ' word; read a; stty echo; echo`);
    await reaches({ busy: 'a password prompt is waiting' });
    expect(await run('touch never')).toMatchObject({ state: 'busy' });
    await enterCommand(pane, 'hush', 'far$');

    const before = await shell.place();
    expect(await run('kill -9 $$')).toMatchObject({ state: 'shell_gone' });
    await reaches({ kind: 'hooked', remote: false });
    expect(await run('touch never', { place: before })).toMatchObject({ state: 'moved' });
    for (const folder of [far, `${far}/sub`, home]) expect(existsSync(join(folder, 'never'))).toBe(false);
  });

  test('an approved command that leads to another prompt ends its wait there', async () => {
    const [sshd, { run, shell }] = await Promise.all([startSshd('sh -i'), attached('bash')]);
    const at = (opened) => ({ state: 'still_running', opened });
    expect(await run(sshd.connect)).toMatchObject(at('a shell prompt by ssh far'));
    expect(await run('echo there')).toMatchObject(finished('there\n'));
    expect(await run(`PS1='further# ' sh`)).toMatchObject(at('a shell prompt by ssh far'));
    expect(await shell.place()).toMatchObject({ remote: true, host: undefined });
    expect(await run('python3 -q')).toMatchObject(at('a python prompt'));
    expect(await run('6 * 7')).toMatchObject({ state: 'answered' });
  });

  test('a REPL is known by its prompt', async () => {
    const { pane, reaches, run } = await connected('sh -i');
    pane.enter('python3 -q');
    await reaches({ kind: 'repl', program: 'python', remote: true });
    expect(await run('6 * 7')).toMatchObject({ state: 'answered', output: expect.stringContaining('\n42\n') });
  });
});

describe.skipIf(missing('tmux', 'bash', 'python3', 'sqlite3'))('a REPL', () => {
  test('python takes a block, drops an unfinished statement, and can end', async () => {
    const { pane, reaches, run, shell } = await attached('bash', { env: { PYTHON_BASIC_REPL: '1' } });
    pane.enter('python3 -q');
    await reaches({ kind: 'repl', program: 'python', remote: false, busy: undefined });
    expect(await shell.facts()).toBeUndefined();
    expect(await run('for n in (1, 2):\n    print(n * 21)')).toMatchObject({
      state: 'answered',
      output: expect.stringContaining('\n21\n42\n'),
    });
    expect(await run('print((1')).toMatchObject({ state: 'did_not_start' });
    await reaches({ kind: 'repl', busy: undefined });
    const approved = await shell.place();
    expect(await run('import os; os._exit(0)')).toMatchObject({ state: 'shell_gone' });
    expect(await run('touch never', { place: approved })).toMatchObject({ state: 'moved' });
  });

  test.each([
    ['sqlite3', 'sqlite3', 'select 6\n * 7;', 'select 1'],
    ['node', `NODE_REPL_HISTORY= '${process.execPath}'`, '6 * 7', 'const f = () =>'],
  ])('%s is named, keeps nothing unfinished, and answers', async (program, command, input, unfinished) => {
    const { pane, reaches, run } = await attached('bash');
    pane.enter(command);
    await reaches({ kind: 'repl', program, busy: undefined });
    expect(await run(unfinished)).toMatchObject({ state: 'did_not_start' });
    expect(await run(input)).toMatchObject({ state: 'answered', output: expect.stringMatching(/^42$/m) });
  });
});
