// Two bubblewraps, one in the other. The outer only holds a file system in memory, whose size is the cap on disk and
// which the kernel frees however the rehearsal ends. The inner is the sandbox, and is built from what is put there.
import { statsAt } from '../../system/names.js';
import type { Job } from '../attempt.js';
import { NAMESPACES } from '../confinement.js';
import { inputOf, probeVariables } from '../probes.js';
import { supervisorScript } from '../supervision.js';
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
  // Root could change the real devices' modes. A read-only mount stops that, and still lets data through.
  const devices =
    process.geteuid?.() === 0 && statsAt('/dev/null')?.uid === 0 ? mountPoints.filter((at) => DEVICES.test(at)) : [];
  const outer = [
    'echo "$$" >&3',
    ...[...new Set(devices)].map((path) => `mount -o remount,bind,ro ${path}`),
    'read -r _ <&3',
    `exec "$@" 6>&3 7<${SCRATCH}/arguments 8<${SCRATCH}/filter`,
  ].join(' && ');
  const inner = [
    'echo ready >&3 && read -r _ <&3 || exit',
    supervisorScript(job.limits, inputOf(job, PROBES)),
    'echo ended >&3; read -r _ <&3',
  ].join('\n');
  return [
    ...['--unshare-user', '--die-with-parent', '--dev-bind', '/', '/', '--chdir', '/'],
    ...(devices.length > 0 ? ['--cap-add', 'ALL'] : []),
    ...(bytes === undefined ? [] : ['--size', String(bytes)]),
    ...['--tmpfs', SCRATCH, '--', '/bin/sh', '-c', outer, 'sh'],
    ...[bwrap, '--args', '7', '--', '/bin/sh', '-c', inner, 'sh', ...job.argv],
  ];
}

export function innerArguments(mounts: readonly StagedMount[], { cwd, variables }: Job): string[] {
  return [
    ...[...NAMESPACES, '--unshare-user', '--as-pid-1', '--info-fd', '6', '--seccomp', '8'],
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
