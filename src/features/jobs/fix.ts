import { basename, extname } from 'node:path';
import { askingAgain, oneLine } from '../../agent/wording/request.js';
import type { Excerpt } from '../../facts/excerpt.js';
import { type FailedCommand, isTest, spotsOf, suspectsOf } from '../../facts/suspects.js';
import { testCommand } from '../../facts/test-command.js';
import { findToolchains } from '../../facts/toolchains.js';
import type { Workspace } from '../../facts/workspace.js';
import { withoutSecrets } from '../../privacy/secrets/cutting.js';
import { namesInFolder, realPath } from '../../system/names.js';
import { errorShape, isErrorLine } from '../../terminal/output/error-lines.js';
import { quotePosix } from '../../terminal/subprocess/quoting.js';
import { clausesOf, isOrder, verbOf } from './clauses.js';
import { asksForFix, complains } from './cues.js';
import { Edits } from './edit/edits.js';
import { missingImport } from './edit/missing-import.js';
import { missingMark } from './edit/missing-mark.js';
import { misspellingIn, onlyDeclares, respelt } from './edit/misspelling.js';
import { movedModule } from './edit/moved-module.js';
import { canEdit, describeAll, type Reading, readChange } from './edit/new-lines.js';
import { termsOf } from './edit/target.js';
import { type Brief, isCall, type Leader, printedBy } from './leader.js';
import { type Kind, type Outcome, previousRequest, type Situation } from './situation.js';

const FAILS =
  /\b(?:fail\w*|crash\w*|broken?|throws?|errors?|exception|traceback|red|(?:won't|doesn't|does not|not) (?:run|compile|build|pass|start|work))\b/i;
/** These may mean any failure. */
const VAGUE =
  /\b(?:it|this|that|them|bugs?|issues?|problems?|typo|mistake|code|script|program|tests?|specs?|build|pass\w*|work\w*|compil\w+|green|running)\b|^\W*\w+(?:\W+(?:please|pls|fix))?\W*$/i;
const ATTENDS = /^(?:have|take|give it) a (?:\w+ )?(?:go|crack|stab|look|shot|try)\b|^give me a hand/i;
/** No edit mends these. */
const NOT_THE_CODE =
  /No module named|Cannot find (?:module|package) '[^./]|permission denied|address already in use|EADDRINUSE|ECONNREFUSED|connection refused|no space left|KeyboardInterrupt/i;
/** A compiler's "expected ';'" is no assertion. */
const ASSERTS = /assert|^(?!.*(?:syntax ?error|: error\b)).*\bexpect/im;
const BREAKS_IT = /(?:Syntax|Import|Name|Reference|Indentation)Error|syntax error|: error\b/g;
const RUNNERS: Record<string, string> = {
  '.py': 'python3',
  '.js': 'node',
  '.mjs': 'node',
  '.sh': 'bash',
  '.rb': 'ruby',
  '.pl': 'perl',
};
const MAX_SOURCE_BYTES = 1000;
const TRIES = 4;

/** The error and the source that it names go in, a diff comes out, and the command runs again. */
export const fix: Kind = async (situation) => {
  const { request, named, workspace, piped } = situation;
  const isMore = clausesOf(request).some(
    (clause, index) =>
      index > 0 &&
      !asksForFix(clause) &&
      !ATTENDS.test(clause) &&
      !/^(?:(?:re)?run|check|find|tell)$/.test(verbOf(clause)),
  );
  const isComplaint =
    !asksForFix(request) &&
    (situation.isImplied || complains(request)) &&
    clausesOf(request).every((clause) => !isOrder(clause) || ATTENDS.test(clause));
  if (!(asksForFix(request) || isComplaint) || isMore || !canEdit(situation) || named.hasHidden) return undefined;

  const { failed, shown = [] } = (await (piped ? failureIn(piped, situation) : failureHere(situation))) ?? {};
  if (failed && shown[0] && isAbout({ failed, shown }, situation))
    return {
      ...(await asking({ failed, shown }, workspace)),
      lead: (leader) => mend({ failed, shown }, leader, workspace),
    };
  if (isComplaint) return undefined;

  // What has just failed for a cause outside the code would only fail again.
  const isBare = /^\W*(?:\w+\W+){0,3}(?:it|that|this|them)\b\W*(?:please\W*)?$/i.test(request);
  const meant = isBare ? { ...situation, request: previousRequest(situation.scope) } : situation;
  const command = !piped && (await commandMeant(meant, false));
  const isKnown = situation.scope.thread.failures.open.some((other) => other.command === command);
  return command && !isKnown ? { facts: [], lead: (leader) => runAndMend(command, leader, workspace) } : undefined;
};

/** A failure, and the source that an edit may mend it in. */
interface Case {
  failed: FailedCommand;
  shown: Excerpt[];
}

/** "fix my git config" is not about the test that failed a minute ago. */
function isAbout({ failed, shown }: Case, { request, named, piped, isImplied }: Situation): boolean {
  const told = `${failed.command} ${failed.output}`;
  if (named.files[0])
    return named.files.every((path) => shown.some((suspect) => suspect.path === path) || told.includes(basename(path)));
  const seen = [told, ...shown.flatMap(({ path, lines, from, to }) => [basename(path), ...lines.slice(from, to)])];
  const terms = new Set(termsOf(seen.join('\n')));
  return (
    Boolean(piped || isImplied) ||
    FAILS.test(request) ||
    VAGUE.test(request) ||
    termsOf(request).some((term) => terms.has(term))
  );
}

/** The latest one that points at the project's source, and would run the same way again. */
export async function failureHere({ request, scope, workspace }: Situation): Promise<Case | undefined> {
  for (const failed of scope.thread.failures.open) {
    const shown =
      failed.cwd && realPath(failed.cwd) === workspace.cwd ? await editable(failed, workspace, request) : [];
    if (shown[0])
      return { failed: { ...failed, command: failed.command.replace(/^\s*clear\s*(?:;|&&)\s*/, '') }, shown };
  }
  return undefined;
}

/** Piped text does not tell its command, which is empty unless the request does. */
async function failureIn(output: string, situation: Situation): Promise<Case> {
  const failed = { command: (await commandMeant(situation, true)) ?? '', output };
  return { failed, shown: await editable(failed, situation.workspace) };
}

/** After an edit that the user worded. */
export async function confirmFix(command: string, edited: string[], leader: Leader): Promise<Outcome> {
  const { status, stop } = await leader.insist(command);
  const done = `Edited ${edited.join(', ')}.`;
  if (stop) return leader.giveUp(stop, done);
  return status === 'ok'
    ? leader.conclude('succeeded', `${done} \`${oneLine(command)}\` now passes.`)
    : leader.conclude('failed', `${done} \`${oneLine(command)}\` does not pass yet.`);
}

/** The command that shows the failure which a request tells of. */
async function commandMeant(
  { request, named, workspace, piped = '' }: Situation,
  hasFailed: boolean,
): Promise<string | undefined> {
  const fails = hasFailed || FAILS.test(request);
  const quoted = /`([\w./-]+ [^`\n]+|make|pytest)`(?= (?:fail|crash|is |does|throw|pass))/.exec(request)?.[1];
  if (quoted) return quoted;
  const script = named.files.find((path) => RUNNERS[extname(path)]);
  const isOfTests =
    /\b(?:tests?|specs?|pytest)\b(?!\.\w)/i.test(request) ||
    (script && isTest(script, workspace)) ||
    ASSERTS.test(piped);
  if (isOfTests && (fails || /\bpass|\bgreen|\bthe tests?\W*$/i.test(request))) return testCommand(workspace);
  if (script && fails) return `${RUNNERS[extname(script)]} ${quotePosix(workspace.nameOf(script))}`;
  if (!/\b(?:build|compil\w+|make fails)\b/i.test(request)) return undefined;
  const commands = (await findToolchains(workspace.cwd, namesInFolder(workspace.cwd))).flatMap(
    ({ commands }) => commands,
  );
  return commands.find((command) => /^make$|\bbuild\b/.test(command));
}

/** A test is changed only for a slip of its own, never to make it agree with the code. */
async function editable(failed: FailedCommand, workspace: Workspace, request = ''): Promise<Excerpt[]> {
  if (NOT_THE_CODE.test(failed.output)) return [];
  const suspects = await suspectsOf(failed, workspace, MAX_SOURCE_BYTES, request);
  return suspects.filter(({ path }) => !isTest(path, workspace) || !ASSERTS.test(failed.output));
}

async function asking({ failed, shown }: Case, workspace: Workspace): Promise<Brief> {
  // Node names the line of a failed assertion, and does not print it.
  const [spot] = await spotsOf(failed, workspace);
  const line = spot?.lines[spot.index]?.trim() ?? '';
  const isUnseen = !failed.output.includes(line) && !shown.some(({ path }) => path === spot?.path);
  const names = [...new Set(shown.map(({ path }) => workspace.nameOf(path)))].join(' or ');
  const trust = ASSERTS.test(failed.output) ? 'The test is right. ' : '';
  return {
    facts: [
      ...(isUnseen ? [`It failed at: ${withoutSecrets(line).slice(0, 200)}`] : []),
      ...describeAll(shown, workspace),
    ],
    // Asked for the corrected code, a small model copies the faulty code. A + line has to differ.
    instruction: `${trust}Name the bug in ${names} in one sentence, then give the fix in a diff code block, with only the - and + lines.`,
  };
}

async function runAndMend(command: string, leader: Leader, workspace: Workspace): Promise<Outcome> {
  const verdict = await leader.insist(command);
  if (verdict.stop) return verdict.stop;
  if (verdict.status === 'ok') {
    const isOver = verdict.exitCode === 0;
    return isOver
      ? leader.conclude('failed', `\`${oneLine(command)}\` passes here, so nothing was changed.`)
      : undefined;
  }
  const failed = { command, output: printedBy(verdict, leader.scope) };
  const shown = verdict.exitCode ? await editable(failed, workspace) : [];
  if (shown.length === 0) return undefined;
  leader.tell('', await asking({ failed, shown }, workspace));
  return mend({ failed, shown }, leader, workspace);
}

async function mend(first: Case, leader: Leader, workspace: Workspace): Promise<Outcome> {
  const { command } = first.failed;
  const edits = new Edits(leader, workspace);
  let current = first;
  for (let tries = 1; tries <= TRIES; tries++) {
    const reading = await nextGuess(current, edits, tries, leader, workspace);
    if ('reply' in reading && (tries === 1 || isCall(reading.reply))) return reading.reply;
    if (!('change' in reading) || edits.hasTried(reading.change)) {
      const fault = 'fault' in reading ? reading.fault : 'That is no new fix.';
      if (tries === TRIES) break;
      leader.notify(askingAgain(fault));
      leader.tell(fault, { instruction: (await asking(current, workspace)).instruction });
      continue;
    }
    const { status, stop, summary } = await edits.make(reading.change);
    if (stop || status !== 'ok') return leader.giveUp(stop, `${edits.state} ${summary}`);
    if (!command)
      return leader.conclude('succeeded', `${edits.state} Run the command again to see whether that mends it.`);

    const verdict = await leader.insist(command);
    if (verdict.stop || verdict.exitCode === undefined)
      return leader.giveUp(verdict.stop, `${edits.state} It is not known whether that mends it.`);
    if (verdict.exitCode === 0)
      return leader.conclude('succeeded', `${edits.state} \`${oneLine(command)}\` now passes.`);
    const failed = { command, output: printedBy(verdict, leader.scope) };
    const hasHelped = isFurther(failed, current.failed);
    if (hasHelped) {
      edits.keep();
      current = { failed, shown: await editable(failed, workspace) };
    }
    if (tries === TRIES || current.shown.length === 0) break;
    leader.notify(`It still fails. Try ${tries + 1} of ${TRIES}.`);
    leader.tell(
      hasHelped ? 'Now it fails so.' : 'That fix was wrong, so the code is as it was.',
      await asking(current, workspace),
    );
  }
  const stop = await edits.takeBack();
  const ending = `${command ? `\`${oneLine(command)}\`` : 'It'} still fails. ${edits.state}`;
  return leader.giveUp(stop, `${ending} Say what to change, or use a larger model.`);
}

/** panemate's own, where it knows one, and else the model's. */
async function nextGuess(
  { failed, shown }: Case,
  edits: Edits,
  tries: number,
  leader: Leader,
  workspace: Workspace,
): Promise<Reading> {
  const suspect = shown[0] as Excerpt;
  const slip = misspellingIn(failed.output, suspect);
  const change =
    missingImport(failed.output, suspect) ??
    missingMark(failed.output, suspect) ??
    (await movedModule(failed.output, suspect, workspace)) ??
    (slip?.isSure ? respelt(slip, suspect) : undefined);
  if (change && !edits.hasTried(change)) return { change };
  const reply = await leader.ask(tries > 1 ? { sampling: { temperature: 0.7 } } : {});
  const reading = await readChange(reply, shown, { adds: false, removes: false }, leader, workspace);
  return slip && 'change' in reading && onlyDeclares(reading.change, slip)
    ? { fault: `That only hides the error. ${slip.written} may be a misspelling of ${slip.meant}.` }
    : reading;
}

/** Whether an edit has led to another failure, and not to the same one or to one of its own making. */
function isFurther({ output }: FailedCommand, earlier: FailedCommand): boolean {
  const shapes = (text: string): string[] =>
    text
      .split('\n')
      .filter(isErrorLine)
      .map((line) => errorShape(line).replace(/-?0(?:\.0)?/g, '0'));
  const count = (text: string): number => text.match(BREAKS_IT)?.length ?? 0;
  const now = new Set(shapes(output));
  return count(output) <= count(earlier.output) && shapes(earlier.output).some((shape) => !now.has(shape));
}
