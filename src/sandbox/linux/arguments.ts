// Two bubblewraps, one in the other. The outer only holds a file system in memory, whose size is the cap on disk and
// which the kernel frees however the rehearsal ends. The inner is the sandbox, and is built from what is put there.
import { statsAt } from '../../system/names.js';
import { quotePosix } from '../../terminal/subprocess/quoting.js';
import type { Job } from '../attempt.js';
import { NAMESPACES } from '../confinement.js';
import { inputOf, probeVariables } from '../probes.js';
import { supervisorScript } from '../supervision.js';
import { isSystems } from '../view/packages.js';
import type { StagedMount } from '../view/stage.js';

/** Where the outer one has its file system. */
export const SCRATCH = '/dev/shm';

const PROBES = '/dev/.rehearsal';
const DEVICES = /^\/dev(\/(null|zero|full|u?random|tty))?$/;
/** Programs size their work by these. */
const MACHINE_FACTS = ['/sys/devices/system/cpu', '/sys/kernel/mm'];
/** Root's way with the modes of files. In a user namespace it holds only for root's own. */
const ROOT_RIGHTS = ['CAP_DAC_OVERRIDE', 'CAP_FOWNER', 'CAP_FSETID', 'CAP_CHOWN'];

/**
 * Each of the two scripts writes a line to descriptor 3 and waits for one: the outer while the stage is built, the
 * inner while its mounts are opened. The inner waits again at its end, so that what it left can be seen.
 */
export function outerArguments(bwrap: string, job: Job, mountPoints: readonly string[], bytes?: number): string[] {
  // Anyone could change the real devices' times, and root their modes. A read-only mount stops that, and still lets
  // data through. bubblewrap's own would not, and `mount` works only for root, so the outer one's user is root.
  const devices = new Set(['/dev', ...mountPoints.filter((at) => DEVICES.test(at))]);
  const outer = [
    'echo "$$" >&3',
    ...[...devices].map((path) => `mount -n -o remount,bind,ro ${path}`),
    'read -r _ <&3',
    `. ${SCRATCH}/shields`,
    `exec "$@" 6>&3 7<${SCRATCH}/arguments 8<${SCRATCH}/filter`,
  ].join(' && ');
  const inner = [
    'echo ready >&3 && read -r _ <&3 || exit',
    supervisorScript(job.limits, inputOf(job, PROBES)),
    'echo ended >&3; read -r _ <&3',
  ].join('\n');
  return [
    ...['--unshare-user', '--uid', '0', '--gid', '0', '--cap-add', 'ALL', '--die-with-parent'],
    ...['--dev-bind', '/', '/', '--chdir', '/'],
    ...(mountPoints.includes('/dev') ? [] : ['--dev-bind', '/dev', '/dev']),
    ...(bytes === undefined ? [] : ['--size', String(bytes)]),
    ...['--tmpfs', SCRATCH, '--', '/bin/sh', '-c', outer, 'sh'],
    ...[bwrap, '--args', '7', '--', '/bin/sh', '-c', inner, 'sh', ...job.argv],
  ];
}

/**
 * The outer script's last step. A pipe can be opened through a read-only mount, but not through an overlay, which the
 * kernel may have where bubblewrap has none. Failing that, the folder must hold no pipe.
 */
export function shieldScript(mounts: readonly StagedMount[]): string {
  const folders = mounts.filter(
    ({ kind, path }) => kind === 'read-only' && !isSystems(path) && statsAt(path)?.isDirectory(),
  );
  return [
    'shield() {',
    `  cd "$1" 2>/dev/null || return 0`,
    `  mount -n -t overlay -o ro,lowerdir=.:${SCRATCH}/none overlay "$1" 2>/dev/null && return`,
    `  [ -z "$(find . -type p -print -quit 2>/dev/null)" ] || { echo "Can't bind $1, which holds a pipe" >&2; exit 1; }`,
    '}',
    ...folders.map(({ path }) => `shield ${quotePosix(path)}`),
  ].join('\n');
}

export function innerArguments(mounts: readonly StagedMount[], { cwd, variables }: Job): string[] {
  return [
    ...[...NAMESPACES, '--unshare-user', '--as-pid-1', '--info-fd', '6', '--seccomp', '8'],
    ...['--uid', String(process.geteuid?.()), '--gid', String(process.getegid?.())],
    ...(process.geteuid?.() === 0 ? ROOT_RIGHTS.flatMap((right) => ['--cap-add', right]) : []),
    ...['--bind', `${SCRATCH}/root`, '/', ...mounts.flatMap(mountArguments)],
    // Root could change the kernel's settings there.
    ...['--proc', '/proc', '--remount-ro', '/proc'],
    ...['--tmpfs', '/sys', ...MACHINE_FACTS.flatMap((path) => ['--ro-bind-try', path, path]), '--remount-ro', '/sys'],
    ...['--dev', '/dev', '--bind', `${SCRATCH}/shm`, '/dev/shm'],
    ...['--bind', `${SCRATCH}/probes`, PROBES],
    ...['--remount-ro', '/dev', '--chdir', cwd],
    ...Object.entries({ ...variables, ...probeVariables(PROBES) }).flatMap(([name, value]) => [
      '--setenv',
      name,
      value,
    ]),
  ];
}

function mountArguments(mount: StagedMount): string[] {
  const { path } = mount;
  if (mount.kind === 'read-only') return ['--ro-bind', path, path];
  const scratch = `${SCRATCH}/${mount.scratch}`;
  return mount.kind === 'empty'
    ? ['--bind', scratch, path]
    : ['--overlay-src', path, '--overlay', scratch, `${scratch}.work`, path];
}
