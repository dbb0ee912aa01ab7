import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { realPath, textAt } from '../../system/names.js';
import { isWithin } from '../../system/paths.js';
import { type ChildProcess, startProgram } from '../../system/run.js';
import type { Job } from '../attempt.js';
import { confinementOn } from '../confinement.js';
import { inputOf, probeVariables } from '../probes.js';
import { supervisorScript } from '../supervision.js';
import { withoutTokens } from '../view/cleaned.js';
import type { ProjectCopy } from './project-copy.js';

export interface Site {
  scratch: string;
  /** Stands for `/`. */
  root: string;
  copy: ProjectCopy;
  home: string;
  readOnly: string[];
  hostPath: string;
}

/** In the sandbox, as a process group of its own. It says `ready` on descriptor 3, and waits for a line there. */
export function startInCopy(
  { cwd, variables, argv, limits, ...job }: Job,
  { scratch, root, copy, home, readOnly, hostPath }: Site,
  probes: string,
): ChildProcess {
  const project = copy.layer.top;
  const [ownHome, tmp] = [join(scratch, 'home'), join(scratch, 'tmp')];
  for (const folder of [ownHome, tmp]) mkdirSync(folder);
  const settings = join(home, '.gitconfig');
  writeFileSync(join(ownHome, '.gitconfig'), withoutTokens(settings) ?? textAt(settings));
  const moved = (path: string): string => (isWithin(path, project) ? root + path : path);
  const inCopy = root + (realPath(cwd) ?? cwd);
  const inside = {
    ...variables,
    ...probeVariables(probes),
    PATH: (variables.PATH ?? '').split(':').map(moved).join(':'),
    PWD: inCopy,
    TMPDIR: tmp,
    GIT_CONFIG_GLOBAL: join(ownHome, '.gitconfig'),
  };
  const mounts = [root + project, ownHome, tmp, probes].map((host) => ({ host, inside: host }));
  const { prefix } = confinementOn(process.platform, mounts, inCopy, readOnly);
  const script = `echo ready >&3 && read -r _ <&3 || exit\n${supervisorScript(limits, inputOf(job, probes))}`;
  const confined = [
    '/usr/bin/env',
    '-i',
    ...Object.entries(inside).map((pair) => pair.join('=')),
    '/bin/sh',
    '-c',
    script,
    'sh',
    ...argv,
  ];
  return startProgram('/usr/bin/env', [...prefix, ...confined], {
    environment: { PATH: hostPath },
    keepsPath: true,
    cwd: inCopy,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
}
