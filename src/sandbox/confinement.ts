import { existsSync, lstatSync, readlinkSync } from 'node:fs';
import { Failure } from '../core/failure.js';
import { quotePosix } from '../terminal/subprocess/quoting.js';

/** A folder of the scratch tree, and where commands see it. */
export interface Mount {
  host: string;
  inside: string;
}

export interface Confinement {
  /** Goes before the arguments of a program, to run it in the sandbox. */
  prefix: string[];
  path: string;
  /** What to do when the sandbox does not start. */
  cure: string;
}

/** No network, process, terminal or privilege of the user's. */
export const NAMESPACES = ['--unshare-all', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'];

/** An account without rights. `nobody` would not do: in a sandbox, every other user's files seem to be its own. */
const GUEST = 'daemon';

const LINUX_SYSTEM = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64'];

/** Not all of /etc: it holds credentials too. */
const LINUX_SETTINGS = [
  'alternatives',
  'group',
  'hosts',
  'ld.so.cache',
  'localtime',
  'manpath.config',
  'networks',
  'os-release',
  'passwd',
].map((name) => `/etc/${name}`);

const MACOS_SYSTEM = [
  '/Applications/Xcode.app',
  '/Library/Developer',
  '/System/Library',
  '/System/Volumes/Preboot/Cryptexes',
  '/bin',
  '/private/var/db/dyld',
  '/private/var/db/timezone',
  '/private/var/select',
  '/sbin',
  '/usr',
];

/** Commands see the system's programs, read-only, and the mounts: no network, home, sockets or other processes. */
export function confinementOn(
  platform: string,
  mounts: readonly Mount[],
  cwd: string,
  readOnly: readonly string[] = [],
  nests = false,
): Confinement {
  if (platform === 'linux') return bubblewrap(mounts, cwd, readOnly, nests);
  if (platform === 'darwin') return seatbelt(mounts, readOnly);
  throw new Failure(
    'failed',
    `eval runs commands only in a sandbox, and has none for ${platform}. Use Linux or macOS.`,
  );
}

function bubblewrap(mounts: readonly Mount[], cwd: string, readOnly: readonly string[], nests: boolean): Confinement {
  const isRoot = process.geteuid?.() === 0;
  const system = LINUX_SYSTEM.filter(existsSync).flatMap((path) =>
    lstatSync(path).isSymbolicLink() ? ['--symlink', readlinkSync(path), path] : ['--ro-bind', path, path],
  );
  return {
    prefix: [
      ...(isRoot && nests ? asGuest(mounts) : []),
      ...['bwrap', ...NAMESPACES],
      ...['--hostname', 'sandbox', '--proc', '/proc', '--dev', '/dev'],
      // Root could change the kernel's settings there.
      ...(isRoot && !nests ? ['--remount-ro', '/proc'] : []),
      ...system,
      ...LINUX_SETTINGS.flatMap((path) => ['--ro-bind-try', path, path]),
      ...mounts.flatMap(({ host, inside }) => ['--bind', host, inside]),
      ...readOnly.flatMap((path) => ['--ro-bind', path, path]),
      ...['--remount-ro', '/dev', '--remount-ro', '/', '--chdir', cwd, '--'],
    ],
    path: '/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin',
    cure: 'Install the bubblewrap package, and allow it user namespaces.',
  };
}

/** The kernel gives no new /proc inside a sandbox whose own is partly covered, as root's has to be. */
function asGuest(mounts: readonly Mount[]): string[] {
  const folders = mounts.map(({ host }) => quotePosix(host)).join(' ');
  const drop = `exec setpriv --reuid ${GUEST} --regid ${GUEST} --clear-groups "$@"`;
  return ['sh', '-c', `chown -hR ${GUEST}:${GUEST} ${folders} && ${drop}`, 'sh'];
}

function seatbelt(mounts: readonly Mount[], readOnly: readonly string[]): Confinement {
  const profile = [
    '(version 1)',
    '(deny default)',
    '(allow process-fork process-exec sysctl-read file-read-metadata)',
    '(allow signal (target same-sandbox))',
    ...MACOS_SYSTEM.map((path) => `(allow file-read* (subpath "${path}"))`),
    '(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom"))',
    '(allow file-read* file-write-data (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))',
    ...readOnly.map((_, index) => `(allow file-read* (subpath (param "R${index}")))`),
    ...mounts.flatMap((_, index) => [
      `(allow file-read* file-write* (subpath (param "M${index}")))`,
      `(deny file-write-unlink (literal (param "M${index}")))`,
    ]),
  ];
  // As parameters, the paths need no quoting.
  const parameters = [
    ...mounts.map(({ host }, index) => `M${index}=${host}`),
    ...readOnly.map((path, index) => `R${index}=${path}`),
  ].flatMap((parameter) => ['-D', parameter]);
  return {
    prefix: ['/usr/bin/sandbox-exec', ...parameters, '-p', profile.join('\n')],
    path: '/usr/bin:/bin:/usr/sbin:/sbin',
    cure: 'Run it from a terminal that is not sandboxed itself.',
  };
}
