import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '../../core/shell.js';
import { rehearseWith } from '../../sandbox/rehearse.js';
import { realPath } from '../../system/names.js';
import { readProc } from '../../system/process-table.js';
import { quotePosix } from '../../terminal/subprocess/quoting.js';
import { findInstalled } from '../programs/program-path.js';
import { type CheckResult, ok, warning } from './check.js';

const INSTALL = 'Run `panemate setup`, or install the bubblewrap package.';

/** Rehearses the removal of a folder, which is what old kernels and overlays fail at. */
export async function lookAtSandbox(environment: Environment): Promise<CheckResult> {
  const cwd = mkdtempSync(join(tmpdir(), 'panemate-doctor-'));
  try {
    mkdirSync(join(cwd, 'a/b'), { recursive: true });
    const facts = { program: 'sh', cwd, environment, aliases: new Map(), functions: new Set<string>() };
    const { rehearsal, route } = await rehearseWith('rm -r a && mkdir a', facts, new AbortController().signal);
    if (route === 'overlay') return ok('bubblewrap, over an overlay');
    if (route && process.platform === 'darwin') return ok('sandbox-exec, in a copy of the project');
    if (route) return ok('bubblewrap, in a copy of limited size; an overlay needs bubblewrap 0.11 and Linux 6.6');
    const bwrap = findInstalled('bwrap', environment);
    const cure = bwrap || process.platform !== 'linux' ? cureFor(bwrap && realPath(bwrap), readProc) : INSTALL;
    return warning(`commands are not rehearsed: ${rehearsal.reason}`, cure);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

/** For a sandbox that is there and does not start. `read` gives a file of /proc. */
export function cureFor(bwrap: string | undefined, read: (file: string) => string): string {
  const setting = (name: string): string => read(`sys/${name}`).trim();
  if (!bwrap) return 'Run panemate from a terminal that is not sandboxed itself.';
  if (setting('kernel/apparmor_restrict_unprivileged_userns') === '1') {
    const profile = `abi <abi/4.0>, profile bwrap "${bwrap}" flags=(unconfined) { userns, }`;
    const file = '/etc/apparmor.d/bwrap';
    return `AppArmor denies it user namespaces. To allow them, run \`echo ${quotePosix(profile)} | sudo tee ${file} && sudo apparmor_parser -r ${file}\`.`;
  }
  if (setting('kernel/unprivileged_userns_clone') === '0')
    return 'User namespaces are off. Run `sudo sysctl kernel.unprivileged_userns_clone=1`.';
  if (setting('user/max_user_namespaces') === '0')
    return 'User namespaces are off. Run `sudo sysctl user.max_user_namespaces=10000`.';
  return 'It needs user namespaces and a /proc of its own, which most containers deny. Set `rehearse = "off"` to do without.';
}
