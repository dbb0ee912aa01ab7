import { chmodSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { hostname, userInfo } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { converse } from '../../support/conversation.js';
import { writeFiles } from '../../support/home.js';
import { lacking, missing } from '../../support/programs.js';
import { calls, proposes, says } from '../../support/scripted-ollama.js';
import { attached, finished } from './attached.js';
import { SSHD, startSshd } from './sshd.js';

const FAR_SHELLS = ['bash --norc', 'zsh -f', 'sh -i', ...(process.platform === 'linux' ? ['busybox ash'] : [])];
const FISH = `fish -NC 'function fish_prompt; echo -n "far\\$ "; end'`;
const NEVER = new AbortController().signal;
const PROGRAMS = ['tmux', 'ssh', 'fish', ...FAR_SHELLS.map((line) => line.split(' ')[0])];

async function connected(farShell, files = {}) {
  const [sshd, watcher] = await Promise.all([
    startSshd(`TMPDIR=$PWD/tmp ${farShell}`),
    attached('bash', { columns: 80, rows: 24 }),
  ]);
  writeFiles(sshd.folder, { 'tmp/.keep': '', ...files });
  watcher.pane.enter(`clear; ${sshd.connect}`);
  await watcher.pane.waitFor(/^far\$/m);
  await watcher.reaches({ remote: true, busy: undefined });
  const at = (name) => join(sshd.folder, name);
  return { ...watcher, far: sshd.folder, at, text: (name) => readFileSync(at(name), 'utf8') };
}

describe.skipIf(missing(...PROGRAMS) || lacking('sshd', SSHD))('on another host', () => {
  test.each(FAR_SHELLS)('%s shows just the commands, and is followed through its own', async (farShell) => {
    const { run, pane, reaches, shell, far } = await connected(farShell);
    const long = `echo ${'wide '.repeat(30)}| wc -c | tr -d ' '`;
    expect(await run('echo one; sh -c "exit 7"')).toMatchObject(finished('one\n', 7));
    expect(await run('echo "was $?"')).toMatchObject(finished('was 7\n'));
    expect(await run(long)).toMatchObject(finished('150\n'));
    expect(await run(`echo a a | awk '!s[$1]++'`)).toMatchObject(finished('a a\n'));
    await reaches({ busy: undefined });
    const typed = `far$ echo one; sh -c "exit 7" one far$ echo "was $?" was 7 far$ ${long} 150 far$ echo a a | awk '!s[$1]++' a a far$`;
    await expect.poll(() => pane.history().replace(/^[\s\S]*?(?=far\$)|\s/g, '')).toBe(typed.replaceAll(' ', ''));

    for (const unfinished of ['echo a |', 'if true; then', 'cat <<END', 'echo a \\', 'echo $(date'])
      expect(await run(unfinished), unfinished).toMatchObject({ state: 'finished' });
    expect(await run('cat <<END\n\tin\nEND')).toMatchObject(finished('\tin\n'));
    expect(await run('cat <<END\n~~~\n~.\nEND')).toMatchObject(finished('~~~\n~.\n'));

    pane.enter('cd sub');
    await reaches({ cwd: `${far}/sub`, host: hostname(), hasMarkedPrompt: true, busy: undefined });
    const outer = await shell.place();
    pane.enter(`PS1='inner$ ' sh`);
    await pane.waitFor(/^inner\$/m);
    await reaches({ host: undefined, hasMarkedPrompt: undefined, busy: undefined });
    expect(await run('touch never', { place: outer })).toMatchObject({ state: 'moved' });
    expect(await run('false')).toMatchObject(finished('', 1));
    expect(await run('exit')).toMatchObject({ state: 'shell_gone' });
    await reaches({ identity: outer.identity });
  });

  test('bash gives the whole output of several lines, with pastes turned on', async () => {
    const { run } = await connected('bash --norc');
    await run(`bind 'set enable-bracketed-paste on'`);
    expect(await run('echo a\nsleep 0.1; echo b; false')).toMatchObject(finished('a\nb\n', 1));
  });

  test('a shell that refuses the hook still runs commands', async () => {
    const { run, pane, reaches } = await connected('bash --norc');
    pane.enter('readonly PROMPT_COMMAND=:; echo lo""cked');
    await pane.waitFor(/locked\nfar\$/);
    await reaches({ busy: undefined });
    expect(await run('echo one; false')).toMatchObject(finished('one\n', 1));
  });

  test.each([...FAR_SHELLS, FISH])('%s carries any bytes both ways, unseen', async (farShell) => {
    const name = `it's $(a) "b" ž.txt`;
    const old = Buffer.from(Array.from({ length: 40_000 }, (_, index) => (index * 7) % 256));
    const { shell, pane, at } = await connected(farShell, { [name]: old });
    const bytes = Buffer.concat([old.subarray(0, 99), old.subarray(0, 9000).toReversed(), old.subarray(200)]);
    await shell.withFarFiles(await shell.place(), NEVER, async (files) => {
      const [file, absent] = [await files.read(`~/${name}`), await files.read('new/er.txt')];
      expect(file.bytes.equals(old)).toBe(true);
      await expect(files.read('sub')).rejects.toThrow('sub is a folder');
      await files.write([
        { file, bytes },
        { file: absent, bytes: Buffer.alloc(0) },
      ]);
    });
    expect(readFileSync(at(name)).equals(bytes)).toBe(true);
    expect(statSync(at('new/er.txt')).size).toBe(0);
    expect(readdirSync(at('tmp')).join()).not.toContain('panemate');
    await expect
      .poll(() => pane.history().replace(/^[\s\S]*?(?=\[panemate)|\n/g, ''))
      .toMatch(/^\[panemate wrote [^\]]*\]far\$ *$/);
    expect(pane.history()).not.toMatch(/printf|stty/);
  });

  test('a write that fails puts the other files back, and a large file is refused', async () => {
    const { shell, at, text } = await connected('sh -i', { a: 'old', large: 'x'.repeat(2 ** 20 + 1) });
    await shell.withFarFiles(await shell.place(), NEVER, async (files) => {
      await expect(files.read('large')).rejects.toThrow('large is over 1 MB');
      const writes = [];
      for (const name of ['a', 'b', 'c/d']) writes.push({ file: await files.read(name), bytes: Buffer.from('new') });
      writeFileSync(at('c'), 'in the way');
      await expect(files.write(writes)).rejects.toThrow('no file was changed');
    });
    expect([text('a'), existsSync(at('b'))]).toEqual(['old', false]);
  });

  test('nothing is typed before a yes, whatever is allowed', async () => {
    const { shell, pane } = await connected('bash --norc', { 'a.conf': 'port 80\n' });
    const before = pane.history();
    let heard = 0;
    shell.onPrint(() => heard++);
    const replies = [
      proposes('touch a'),
      calls('read_file', { path: 'a.conf' }),
      calls('read_file', { path: '.ssh/id_rsa' }),
    ];
    const answers = ['decline', 'decline', 'decline'];
    const env = { PANEMATE_REHEARSE: 'auto' };
    const { session, cards } = await converse(replies, { shell, flags: { yes: true }, answers, env });
    for (const text of ['make a', 'show @a.conf', 'show the key']) await session.send({ text });
    const hook = expect.stringContaining('prompt hook');
    expect(cards()).toMatchObject([
      {
        notes: expect.arrayContaining([hook, 'cannot be undone: the shell is remote']),
        rehearsal: { status: 'skipped' },
      },
      { risk: 'read', place: { via: 'ssh far' }, notes: expect.arrayContaining([hook]) },
      { risk: 'danger' },
    ]);
    expect([heard, pane.history()]).toEqual([0, before]);
  });

  test('a file is read, and edited with a diff, keeping what changed under the card', async () => {
    const { shell, at, text } = await connected('sh -i', { 'real.conf': '\ufeffport 80\r\nuser café\r\n' });
    symlinkSync('real.conf', at('a.conf'));
    chmodSync(at('real.conf'), 0o640);
    const edit = calls('edit_file', { path: 'a.conf', old_text: 'port 80', new_text: 'port 8080' });
    const create = calls('write_file', { path: 'b.conf', content: 'new\n' });
    const meddle = () => {
      writeFileSync(at('real.conf'), '\ufeffport 80\r\nuser thé\r\n');
      return 'approve';
    };
    const { session, cards, of } = await converse(
      [
        [...calls('read_file', { path: 'a.conf' }), ...calls('read_file', { path: 'none' })],
        edit,
        create,
        says('Done.'),
      ],
      {
        shell,
        answers: ['approve', 'approve', meddle, 'approve', 'approve', 'approve'],
      },
    );
    await session.send({ text: 'change the port in a.conf' });
    expect(of('tool_result').map(({ output }) => output)).toEqual([
      'port 80\nuser café',
      expect.stringContaining(`There is no file ${at('none')}`),
      `Edited ${at('real.conf')}.`,
      `Created ${at('b.conf')}.`,
    ]);
    expect(cards().slice(2, 4)).toMatchObject([
      {
        proposal: { kind: 'edit', before: 'port 80\r\nuser café\r\n', after: 'port 8080\r\nuser café\r\n' },
        place: { user: userInfo().username, host: hostname() },
        notes: expect.arrayContaining(['cannot be undone: the shell is remote']),
      },
      { warnings: [expect.stringContaining('has changed since it was read')] },
    ]);
    expect([text('real.conf'), text('b.conf')]).toEqual(['\ufeffport 8080\r\nuser thé\r\n', 'new\n']);
    expect(statSync(at('a.conf')).mode & 0o777).toBe(0o640);
  });

  test('an edit is not made here once the connection has dropped', async () => {
    const { shell, pane, reaches, at } = await connected('sh -i');
    const leave = (card) => {
      pane.enter('exit');
      void reaches({ remote: false }).then(() => session.answer(card.id, { choice: 'approve' }));
    };
    const replies = [calls('write_file', { path: 'b.conf', content: 'new\n' }), says('No.')];
    const { session, of } = await converse(replies, { shell, answers: ['approve', leave] });
    await session.send({ text: 'create b.conf' });
    expect(of('tool_result')).toMatchObject([{ status: 'error', output: expect.stringContaining('lapsed') }]);
    expect(existsSync(at('b.conf'))).toBe(false);
  });
});
