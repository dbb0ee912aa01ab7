import { once } from 'node:events';
import { lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { shippedFile } from '../../src/config/paths.js';
import { Skipped } from '../report.js';
import { afterRow } from './clean-up.js';
import { type Home, which } from './home.js';

const SYSTEM = ['/usr', '/etc', '/bin', '/sbin', '/lib', '/lib64'];
const BRIDGE = `const net = require('node:net'), [port, path, ...command] = process.argv.slice(1);
const pass = (inner) => require('node:stream').pipeline(inner, net.connect(path), inner, () => {});
net.createServer(pass).listen(port, '127.0.0.1', () =>
  require('node:child_process').spawn(command[0], command.slice(1), { stdio: 'inherit' }).on('exit', process.exit));`;

/**
 * What to put before a command in which a real model's commands will run unreviewed. It can write only its home, and
 * of the network it reaches only `url`.
 */
export async function confinement({ folder }: Home, url: string, programs: string[]): Promise<string[]> {
  if (!which('bwrap')) throw new Skipped("bubblewrap is not on the PATH, and a model's commands run only inside it.");
  const [{ port }, socket] = [new URL(url), join(folder, '.model')];
  const outer = createServer((inner) => {
    const onward = connect(Number(port), '127.0.0.1').on('error', () => inner.destroy());
    inner
      .on('error', () => onward.destroy())
      .pipe(onward)
      .pipe(inner);
  });
  await once(outer.listen(socket), 'listening');
  afterRow(() => outer.close());
  const system = SYSTEM.flatMap((path) =>
    lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
      ? ['--symlink', readlinkSync(path), path]
      : ['--ro-bind-try', path, path],
  );
  const shown = [shippedFile('.'), ...[process.execPath, ...programs].map((path) => dirname(realpathSync(path)))];
  return [
    ...[
      'bwrap',
      '--unshare-all',
      '--die-with-parent',
      '--proc',
      '/proc',
      '--dev',
      '/dev',
      '--tmpfs',
      '/tmp',
      ...system,
    ],
    ...shown.flatMap((path) => ['--ro-bind', path, path]),
    ...['--bind', folder, folder, '--', process.execPath, '-e', BRIDGE, port, socket],
  ];
}
