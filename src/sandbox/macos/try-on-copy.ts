// macOS cannot show a folder in place of another, so the command runs in a copy of the project, at another path.
import { once } from 'node:events';
import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import type { ShellFacts } from '../../core/shell.js';
import { realPath, statsAt } from '../../system/names.js';
import { isWithin, selfAndAncestors } from '../../system/paths.js';
import { sendSignal } from '../../system/process-table.js';
import { trustedPath } from '../../system/programs.js';
import { projectRoot } from '../../system/project.js';
import { type ChildProcess, startProgram } from '../../system/run.js';
import type { Attempt, Job } from '../attempt.js';
import type { Line } from '../line/line.js';
import { makeProbes, readProbes } from '../probes.js';
import { NoSandbox, Skip } from '../skip.js';
import { Watch } from '../supervision.js';
import { differencesIn } from '../view/changes.js';
import { holdsPackages } from '../view/packages.js';
import { Survey } from '../view/survey.js';
import { usageOf } from './gauges.js';
import { ProjectCopy } from './project-copy.js';
import { type Site, startInCopy } from './start.js';

/** Waits for its input to close, which it does however panemate ends. The input names the group to end. */
const JANITOR = 'read -r group; read -r _; [ -z "$group" ] || kill -9 "-$group"; chmod -R u+rwX "$1"; rm -rf "$1"';
const SYSTEM = { PATH: '/usr/bin:/bin' };
const SIGKILLED = 128 + 9;

export async function tryOnCopy<Result>(
  line: Line,
  job: Job,
  facts: ShellFacts,
  read: (attempt: Attempt) => Result,
): Promise<Result> {
  const survey = new Survey(facts, []);
  const project = projectRoot(job.cwd, survey.home);
  if (!project) throw new Skip('only a project can be copied, and this folder is none');
  const packagesAbove = (path: string): string | undefined =>
    [...selfAndAncestors(path)].findLast((at) => holdsPackages(at, survey.home));
  // A word such as `s/a/b/` or `/pattern/` is no path.
  const outside = line.paths.find(
    (path) =>
      !isWithin(path, project) &&
      !packagesAbove(path) &&
      (statsAt(path) || (dirname(path) !== '/' && statsAt(dirname(path)))),
  );
  if (outside) throw new Skip(`it names ${outside}, and only the project can be copied`);

  const scratch = realpathSync(mkdtempSync(join(facts.environment.TMPDIR || tmpdir(), 'panemate-rehearsal-')));
  const janitor = startProgram('/bin/sh', ['-c', JANITOR, 'sh', scratch], {
    environment: SYSTEM,
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const swept = once(janitor, 'close');
  const root = join(scratch, 'root');
  const copy = new ProjectCopy(project, root + project, survey, job.limits);
  try {
    copy.build();
    const folders = (job.variables.PATH ?? '')
      .split(':')
      .flatMap((folder) => packagesAbove(realPath(folder) ?? '/') ?? []);
    const attempt = await run(
      job,
      {
        scratch,
        root,
        copy,
        home: survey.home,
        readOnly: [...new Set([...copy.packages, ...folders])],
        hostPath: trustedPath(facts.environment, job.cwd),
      },
      janitor,
    );
    const unseen = line.isOpen && attempt.differences.length === 0;
    return read({ ...attempt, caveat: unseen ? 'what it tried outside the project cannot be seen here' : undefined });
  } finally {
    copy.wires.close();
    janitor.stdin?.end();
    await swept;
  }
}

async function run(job: Job, site: Site, janitor: ChildProcess): Promise<Attempt> {
  const { scratch, root, copy } = site;
  const probes = join(scratch, 'probes');
  makeProbes(probes);
  const child = startInCopy(job, site, probes);
  const group = child.pid;
  const closed = once(child, 'close').catch(() => {});
  if (group === undefined) throw new NoSandbox('the sandbox did not start');
  janitor.stdin?.on('error', () => {}).write(`${group}\n`);
  const watch = new Watch(child, job, () => sendSignal(-group, 'SIGKILL'));
  const staged = await usageOf(group, scratch);
  const check = async (): Promise<void> => {
    const now = await usageOf(group, scratch);
    watch.check({ ...now, diskBytes: now.diskBytes - staged.diskBytes, files: now.files - staged.files });
  };
  let checking: Promise<void> | undefined;
  watch.poll(() => (checking ??= check().finally(() => (checking = undefined))));
  const control = child.stdio[3] as Readable & { end(text: string): void };
  control.on('error', () => {}).end('\n');
  const [said] = await Promise.all([text(control).catch(() => ''), closed]);
  watch.stop();
  await checking;
  const leftProcess = !watch.seen.passed && sendSignal(-group, 'SIGKILL');
  job.signal.throwIfAborted();
  const [ready, status] = said.split('\n');
  if (!ready && !watch.seen.passed)
    throw new NoSandbox(`the sandbox did not start: ${watch.seen.errors.split('\n')[0]}`);

  const trips = copy.wires.trips();
  const differences = differencesIn([copy.layer], {
    showsThrough: () => false,
    countsTimes: job.countsTimes,
    maxFiles: job.limits.files,
  });
  const unmoved = (said: string): string => said.replaceAll(root, '');
  const { output, errors, passed } = watch.seen;
  const exitCode = passed || !status || Number(status) === SIGKILLED ? undefined : Number(status);
  return {
    route: 'copy',
    exitCode,
    passed,
    output: unmoved(output),
    errors: unmoved(errors),
    ...readProbes(probes),
    leftProcess,
    trips,
    differences,
    movedTo: root,
  };
}
