import { basename } from 'node:path';
import { askingAgain, oneLine } from '../../../agent/wording/request.js';
import { misquotation } from '../../../command/traps/contradiction.js';
import { mendCommand } from '../../../command/traps/mend.js';
import { codeBlock } from '../../../facts/excerpt.js';
import { factsFor } from '../../../facts/facts.js';
import { describeFolder } from '../../../facts/glance.js';
import { isShellLabel } from '../../../stream/shell-block.js';
import { namesInFolder } from '../../../system/names.js';
import { type Block, firstBlock } from '../blocks.js';
import { clausesOf, isOrder, isRemark, verbOf } from '../clauses.js';
import { describesWish } from '../cues.js';
import { isCall, type Leader } from '../leader.js';
import type { Kind, Outcome, Situation } from '../situation.js';
import { ignoringCommand } from './ignoring.js';
import { PlanRun } from './plan-run.js';
import { completed, isUnasked, sortingInPlace, sparingFolder, stepsIn, withNamesQuoted } from './steps.js';

/** What comes after one of these depends on what it shows, so it cannot be planned ahead. */
const LOOKS = /^(?:find|check|see|look|search|read|figure|tell|show|list|count|print|open|what|which|why|how)$/;
const NEEDS_JUDGEMENT = /\b(?:if|unless|whether|(?<!called |named |branch )fix(?![/-])|explain|summari[sz]e|why)\b/i;
const SAVES = /(?: into| to|>) \S+\.\w+$/;
const ABOUT_TEXT = /\b(?:lines?|rows?|columns?|fields?|header|replace|change|extract|convert|sort|count)\b/i;
/** A model may give each step a block of its own. */
const NUMBERED = /^(?:(?![ \t]*```).*\n)*?[#* ]*(?:step )?1[.):]/i;
const NEXT_ITEM = /(?<=```\n(?:(?![ \t]*```).*\n)*)(?=[#* ]*(?:step )?\d+[.):])/i;
const MAX_STEPS = 12;

/** A request's orders: those that the model is asked for, and the commands that panemate has for the rest. */
interface Orders {
  asked: string[];
  known: string[];
  endsInLook: boolean;
}

/** Several orders become one list of commands, of which the user may drop some. */
export const plan: Kind = async (situation) => {
  const [first = '', ...rest] = ordersIn(situation.request);
  return rest[0] && (isOrder(first) || rest.filter(isOrder)[1]) ? planOfAnyLength(situation) : undefined;
};

export const planOfAnyLength: Kind = async (situation) => {
  const { request, workspace } = situation;
  const clauses = ordersIn(request).map((clause) => withFolderNamed(asOrder(clause), situation));
  const commands = clauses.map((clause, index) => ignoringCommand(clause, clauses.slice(0, index), workspace));
  const asked = clauses.filter((_, index) => !commands[index]);
  const looks = asked.map((clause) => LOOKS.test(verbOf(clause)) && !SAVES.test(clause));
  if (NEEDS_JUDGEMENT.test(request) || looks.slice(0, -1).includes(true)) return undefined;
  const orders = { asked, known: commands.flatMap((command) => command ?? []), endsInLook: looks.at(-1) === true };
  if (asked.length === 0) return { facts: [], lead: async (leader) => new PlanRun(leader, false).finish(orders.known) };
  const found = (await factsFor(request, workspace))
    .filter(({ kind }) => kind !== 'head' || ABOUT_TEXT.test(request))
    .map(({ text }) => text);
  const here = await describeFolder(workspace.cwd, workspace);
  return {
    facts: [...new Set([...(here ? [here] : []), ...found])],
    instruction: askingFor(asked),
    lead: (leader) => lead(orders, situation, leader),
  };
};

/** Less a remark that leads up to them. */
function ordersIn(request: string): string[] {
  return clausesOf(request).filter(
    (clause, index, all) => index > 0 || !all[1] || !isRemark(clause) || describesWish(clause),
  );
}

/** A small model follows an order better than a wish. */
function asOrder(clause: string): string {
  return clause
    .replace(/^(.+) (?:can|should|needs? to) (?:go|be (?:delet|remov)ed)$/i, 'delete $1')
    .replace(/^(?:i )?(?:want|need) /i, 'make ')
    .replace(
      /^((?:the |all )*\S+s(?: files)?) (?:(?:should )?go in(?:to)?|into) (?=[\w/-]+$)/i,
      'move $1 into the folder ',
    );
}

/** "the .part files in there" are in the one named folder that has such files. */
function withFolderNamed(clause: string, { named, workspace }: Situation): string {
  const [, ending] = /(\w+?)s?(?: files?)? (?:in|from|out of) (?:there|it|that folder)\b/i.exec(clause) ?? [];
  const [only, other] = named.folders.filter((folder) =>
    namesInFolder(folder).some((name) => name.endsWith(`.${ending}`)),
  );
  return ending && only && !other
    ? clause.replace(/(?<= (?:in|from|out of) )(?:there|it|that folder)\b/i, () => `${workspace.nameOf(only)}/`)
    : clause;
}

/** The names in the orders that no file has yet. */
function wantedFiles({ asked }: Orders, { named }: Situation): string[] {
  const names = named.missing.map((path) => basename(path));
  return names.filter((name) => /^\w/.test(name) && asked.some((order) => order.includes(name)));
}

/** What shows, before anything runs, that the steps are not what was asked for. */
function faultIn(steps: readonly string[], orders: Orders, situation: Situation): string | undefined {
  const [commands, request] = [steps.join('\n'), orders.asked.join('\n')];
  if (
    /\b(?:no|without) (?:repeats|duplicates|dupes)\b/i.test(request) &&
    /\b(?:sort|cat) /.test(commands) &&
    !/ -\w*u|uniq|awk/.test(commands)
  )
    return 'No command drops the repeats.';
  const forgotten = wantedFiles(orders, situation).find((name) => !commands.includes(name));
  return misquotation(commands, request, situation.workspace.cwd) ?? (forgotten && `No command has ${forgotten}.`);
}

/** Numbered, since a small model otherwise skips one or adds its own. */
function askingFor(orders: readonly string[]): string {
  const list = orders.map((order, index) => `${index + 1}. ${order}`).join('\n');
  return `Reply with only a bash code block of simple commands, one a line, for ${orders[1] ? 'these steps' : 'only this step'}:\n${list}`;
}

async function lead(orders: Orders, situation: Situation, leader: Leader): Promise<Outcome> {
  const run = new PlanRun(leader, orders.endsInLook, wantedFiles(orders, situation));
  let mayObject = true;
  for (let runs = 0; runs < 2; ) {
    const isEnough = (text: string): boolean => !NUMBERED.test(text) && firstBlock(text)?.isClosed === true;
    const reply = await leader.ask({ isEnough });
    const block = joinedBlocks(reply.text);
    const isWhole = block && isShellLabel(block.label) && (block.isClosed || reply.reason !== 'length');
    if (isCall(reply) || !isWhole) return reply;
    const steps = await stepsFor(block.lines, orders, situation, leader);
    if (steps.length > MAX_STEPS) return reply;
    const fault = mayObject && faultIn([...run.done, ...steps], orders, situation);
    const slip = fault
      ? undefined
      : misquotation(block.lines.join('\n'), orders.asked.join('\n'), situation.workspace.cwd);
    if (slip && runs === 0) return leader.conclude('failed', `The plan was not run. ${slip}`);
    if (fault) {
      mayObject = false;
      leader.remember(codeBlock(block.lines.join('\n'), 'bash'));
      leader.notify(askingAgain(fault));
      leader.tell(fault, { instruction: askingFor(orders.asked) });
      continue;
    }
    const outcome = await (runs++ > 0 ? run.finish(steps) : run.attempt(steps));
    if (outcome) return outcome;
    leader.notify('Asking the model for the rest of the plan.');
    leader.tell('That failed. Correct it, and leave out what is done.', { instruction: askingFor(orders.asked) });
  }
  return undefined;
}

/** Of a numbered list, the first block of each item. */
function joinedBlocks(text: string): Block | undefined {
  const items = NUMBERED.test(text) ? text.split(NEXT_ITEM) : [text];
  const blocks = items.flatMap((item) => firstBlock(item) ?? []);
  const last = blocks.at(-1);
  return last && { ...last, lines: blocks.flatMap(({ label, lines }) => (isShellLabel(label) ? lines : [])) };
}

/** The model's commands, less its extras, mended, and with panemate's own. Empty when none of the model's is left. */
async function stepsFor(
  lines: string[],
  { asked, known }: Orders,
  { request, workspace, named }: Situation,
  leader: Leader,
): Promise<string[]> {
  const names = [workspace.cwd, ...named.folders].flatMap(namesInFolder);
  const written = stepsIn(lines.map((line) => withNamesQuoted(line, names))).filter(
    (step) => known.length === 0 || !/ignore/.test(step),
  );
  const extras = written.filter((step, index) => isUnasked(step, asked.join(' '), index === 0));
  const listed = extras.map((step) => `\`${oneLine(step)}\``).join(', ');
  if (listed) leader.notify(`Left out, since you did not ask for it: ${listed}.`);
  const facts = await leader.scope.shell.facts();
  const mended = written.flatMap((step) =>
    extras.includes(step) ? [] : facts ? mendCommand(step, '', facts).command : step,
  );
  const steps = completed(mended.map((step) => sparingFolder(step, request)).map(sortingInPlace), request, workspace);
  // What git is to ignore must be known before anything is added.
  const adding = steps.findIndex((step) => /^git add\b/.test(step));
  return steps[0] ? steps.toSpliced(adding < 0 ? steps.length : adding, 0, ...known) : [];
}
