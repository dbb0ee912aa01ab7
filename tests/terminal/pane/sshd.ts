import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { scratchFolder } from '../../support/home.js';
import { which } from '../../support/programs.js';

export const SSHD = which('sshd') ?? ['/usr/sbin/sshd'].find(existsSync);

/** A real sshd on loopback that lets this user in with a key of its own. `ssh -F config far` runs `shell` there. */
export async function startSshd(shell) {
  const folder = scratchFolder({ 'sub/x': '' });
  const at = (name) => join(folder, name);
  for (const key of ['host', 'key']) execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', at(key)]);
  const port = await freePort();
  const serverConfig = [
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${at('host')}`,
    `AuthorizedKeysFile ${at('key.pub')}`,
    'StrictModes no',
    'PidFile none',
    'PasswordAuthentication no',
    'PermitUserRC no',
    `SetEnv HOME=${folder}`,
    `ForceCommand cd ${folder} && exec env -i HOME=${folder} PATH=${process.env.PATH} TERM=xterm PS1='far$ ' ${shell}`,
  ];
  writeFileSync(at('sshd_config'), serverConfig.join('\n'));
  writeFileSync(at('known'), `[127.0.0.1]:${port} ${readFileSync(at('host.pub'))}`);
  const client = [
    'HostName 127.0.0.1',
    `Port ${port}`,
    `IdentityFile ${at('key')}`,
    `UserKnownHostsFile ${at('known')}`,
  ];
  writeFileSync(at('config'), ['Host far', ...client, 'IdentitiesOnly yes', 'IdentityAgent none'].join('\n'));
  // As root, Debian's sshd wants the folder that its service would have made.
  if (process.platform === 'linux' && process.geteuid() === 0) mkdirSync('/run/sshd', { recursive: true });

  const server = spawn(SSHD, ['-D', '-e', '-f', at('sshd_config')], { stdio: ['ignore', 'ignore', 'pipe'] });
  onTestFinished(() => void server.kill());
  let log = '';
  server.stderr.on('data', (piece) => {
    log += piece;
  });
  await expect.poll(() => log).toContain('Server listening');
  return { folder, connect: `ssh -F ${at('config')} far` };
}

function freePort() {
  return new Promise((resolve) => {
    const server = createServer().listen(0, '127.0.0.1', () => {
      const { port } = server.address();
      server.close(() => resolve(port));
    });
  });
}
