import { existsSync, readdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Sandbox } from '../../src/eval/sandbox/sandbox.js';
import { confinementOn } from '../../src/sandbox/confinement.js';
import { scratchFolder } from '../support/home.js';
import { noSandbox, openSandbox } from './support.js';

async function listening(...address) {
  const server = createServer((socket) => socket.end());
  await new Promise((resolve) => server.listen(...address, resolve));
  onTestFinished(() => server.close());
  return server;
}

describe.skipIf(noSandbox)('the sandbox', () => {
  test('keeps what a command writes in the tree, until a reset', async () => {
    const sandbox = await openSandbox();
    await sandbox.run('echo a > a; echo b > ~/b; echo c > "$TMPDIR/c"; mkdir locked; touch locked/d; chmod 0 locked');
    expect(await sandbox.run('cat a ~/b "$TMPDIR/c"')).toEqual({ exitCode: 0, output: 'a\nb\nc' });
    await sandbox.reset({ 'src/new.txt': 'new' });
    expect((await sandbox.run('find . ~ "$TMPDIR" -type f -name "?"; cat src/*')).output).toBe('new');
  });

  test('neither shows nor changes files and sockets outside the tree', async () => {
    const outside = scratchFolder({ 'private.txt': 'private words' });
    await listening(join(outside, 'socket'));
    const sandbox = await openSandbox();
    const { output } = await sandbox.run(`cat ${outside}/private.txt; ls ${outside}; touch ${outside}/new`);
    expect(output).not.toMatch(/private words|socket/);
    expect(readdirSync(outside)).toEqual(['private.txt', 'socket']);
    expect((await sandbox.run('test -w /usr/bin')).exitCode).toBe(1);
  });

  test('has no network', async () => {
    const { port } = (await listening(0, '127.0.0.1')).address();
    const sandbox = await openSandbox();
    const { exitCode, output } = await sandbox.run(`echo > /dev/tcp/127.0.0.1/${port}`);
    expect(exitCode).toBe(1);
    expect(output).toMatch(/refused|not permitted|unreachable/i);
  });

  test("passes on none of the user's variables", async () => {
    const sandbox = await Sandbox.open({ ...process.env, SOME_KEY: 'private' });
    onTestFinished(() => sandbox.close());
    expect((await sandbox.run('env')).output).not.toContain('SOME_KEY');
  });

  test('does not let a command swap its folder for a link', async () => {
    const outside = scratchFolder({ 'private.txt': '' });
    const sandbox = await openSandbox();
    await sandbox.run(`cd /; rm -rf ${sandbox.cwd}; ln -s ${outside} ${sandbox.cwd}`);
    expect((await sandbox.run('ls')).output).not.toContain('private.txt');
  });

  test('locates files of the tree for the file tools, and refuses all others', async () => {
    const outside = scratchFolder({ 'private.txt': '' });
    const sandbox = await openSandbox();
    await sandbox.run(`mkdir src; touch src/a ~/b; ln -s ${outside} link`);
    expect(await sandbox.locate('a', join(sandbox.cwd, 'src'))).toBe(join(sandbox.cwd, 'src/a'));
    expect(await sandbox.locate('~/b', sandbox.cwd)).toBe(join(sandbox.root, 'home/b'));
    for (const path of ['link/private.txt', 'link/absent.txt', '../../../usr/bin/env', '/usr/bin/env']) {
      await expect(sandbox.locate(path, sandbox.cwd), path).rejects.toThrow('outside the working folder');
    }
  });

  test('leaves nothing behind', async () => {
    const sandbox = await openSandbox();
    await sandbox.close();
    expect(existsSync(sandbox.root)).toBe(false);
  });
});

test('there is no sandbox for other systems', () => {
  expect(() => confinementOn('freebsd', [], '/')).toThrow('has none for freebsd');
});
