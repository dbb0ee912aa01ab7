import type { CommandRecord } from '../../core/shell.js';
import type { Sandbox } from '../sandbox/sandbox.js';
import type { Prepared, Task, Work } from '../task.js';
import { PROJECT } from './project.js';

/** A built-in task. It passes when all of `check`, `shows` and `says` that it has hold. */
export interface Definition {
  id: string;
  /** A turn before the request. */
  earlier?: string;
  request: string;
  /** Programs beyond those of POSIX, bash, tar and gzip. */
  needs?: string[];
  /** In place of the common project. Its files get one fixed time. */
  project?: Readonly<Record<string, string>>;
  /** Laid over the common project. */
  files?: Record<string, string>;
  setup?: string;
  /** The user has just run this, and the model sees how it failed. */
  failed?: string;
  /** A script that succeeds on the tree that the job should leave. */
  check?: string;
  /** One command's output, or else the answer, matches all of these and none of `hides`. */
  shows?: RegExp[];
  hides?: RegExp[];
  /** The fact that the answer to a question must hold. A question takes no tool. */
  says?: RegExp;
  /** A command, or for a question an answer, that passes, and a near miss. */
  right: string;
  wrong: string;
}

/** `holds FILE TEXT` is true when the file has just those words, however they are spaced. */
const CHECK_TOOLS = 'holds() { [ -f "$1" ] && [ "$(set -f; echo $(cat "$1"))" = "$2" ]; }';

const FIX_TIMES = 'find . -path ./.git -prune -o -exec touch -t 202403011200 {} +';

export function taskOf(family: string, definition: Definition): Task {
  const { id, earlier, request, says } = definition;
  return {
    id: `${family}/${id}`,
    family,
    requests: earlier ? [earlier, request] : [request],
    isQuestion: says !== undefined,
    prepare: (sandbox) => prepare(definition, sandbox),
  };
}

async function prepare(definition: Definition, sandbox: Sandbox): Promise<Prepared | undefined> {
  const { needs = [], project, files, setup, failed } = definition;
  await sandbox.reset({ ...(project ?? PROJECT), ...files });
  const steps = [...needs.map((program) => `${program} --version`), setup, project && FIX_TIMES].filter(Boolean);
  if (steps.length > 0 && (await sandbox.run(steps.join(' && '))).exitCode !== 0) return undefined;
  const history: CommandRecord[] = [];
  if (failed) {
    const ran = await sandbox.run(failed);
    // Another system's tools may take what these reject.
    if (ran.exitCode === 0) return undefined;
    history.push({ ...ran, command: failed, cwd: sandbox.cwd, outputSeen: 'whole' });
  }
  return { history, judge: (work) => judge(definition, work, sandbox) };
}

async function judge({ check, shows, hides = [], says }: Definition, work: Work, sandbox: Sandbox): Promise<boolean> {
  if (says) return !work.hasCalled && says.test(work.answer);
  const isShown = (text: string): boolean =>
    (shows ?? []).every((pattern) => pattern.test(text)) && !hides.some((pattern) => pattern.test(text));
  // An answer alone would be a guess.
  const hasLooked = work.hasCalled || work.outputs.length > 0;
  if (shows && !(hasLooked && [...work.outputs, work.answer].some(isShown))) return false;
  return check === undefined || (await sandbox.run(`${CHECK_TOOLS}\n${check}`)).exitCode === 0;
}
