import type { Verdict } from '../../../agent/gate/verdict.js';
import { checklist } from '../../../agent/plan.js';
import { oneLine } from '../../../agent/wording/request.js';
import { counted } from '../../../core/quantities.js';
import { codeBlock } from '../../../facts/excerpt.js';
import { hasWorked, type Leader, printedBy } from '../leader.js';
import type { Outcome } from '../situation.js';

const MOVES = /^(?:cd|pushd|popd)\b/;
const EDITS = /^(?:g?sed|perl) /;
const MAX_PRINTED = 4000;

/** Shows a plan and runs it. A second plan goes on from the first: no step that ran, or was dropped, comes again. */
export class PlanRun {
  private readonly leader: Leader;
  private readonly showsOutput: boolean;
  /** Names that some step should have. */
  private readonly wanted: readonly string[];
  readonly done: string[] = [];
  private readonly dropped: string[] = [];
  private failure = '';

  constructor(leader: Leader, showsOutput: boolean, wanted: readonly string[] = []) {
    this.wanted = wanted;
    this.leader = leader;
    this.showsOutput = showsOutput;
  }

  async finish(written: readonly string[]): Promise<Outcome> {
    return (await this.attempt(written)) ?? this.leader.conclude('failed', this.failure);
  }

  /** Undefined when a step failed, and another plan might do. */
  async attempt(written: readonly string[]): Promise<Outcome> {
    const { leader, done, dropped } = this;
    const offered = written.filter((step) => !done.includes(step) && !dropped.includes(step));
    if (offered.length === 0)
      return leader.conclude('failed', this.failure || 'The model gave no step that does that. Ask for one at a time.');
    const leftOut = await this.review(offered);
    if (typeof leftOut === 'string') return leader.giveUp(leftOut, 'The plan was not run.');
    const move = leftOut.find(
      (at) => MOVES.test(offered[at] ?? '') && offered.some((_, later) => later > at && !leftOut.includes(later)),
    );
    if (move !== undefined)
      return leader.conclude(
        'failed',
        `The plan was not run: without \`${oneLine(offered[move] ?? '')}\`, the steps after it would act in another folder.`,
      );
    dropped.push(...offered.filter((_, index) => leftOut.includes(index)));
    const steps = [...done, ...offered.filter((_, index) => !leftOut.includes(index))];

    const idle: string[] = [];
    let verdict: Verdict | undefined;
    for (const step of steps.slice(done.length)) {
      const place = `${done.length + 1} of ${steps.length}`;
      this.show(steps);
      verdict = await leader.run(step, steps[1] && `Step ${place}`);
      if (verdict.stop) return verdict.stop;
      if (!hasWorked(verdict)) {
        this.failure = `Stopped at step ${place}. ${verdict.exitCode === 0 ? `\`${oneLine(step)}\` printed an error.` : (verdict.publicSummary ?? verdict.summary)}`;
        return verdict.exitCode !== undefined || verdict.isMistake
          ? undefined
          : leader.conclude('failed', this.failure);
      }
      if (verdict.changedNothing && EDITS.test(step)) {
        this.failure = `Stopped at step ${place}. \`${oneLine(step)}\` changed nothing.`;
        return undefined;
      }
      done.push(step);
      if (verdict.changedNothing) idle.push(` \`${oneLine(step)}\` changed nothing.`);
    }
    this.show(steps);
    const ran = `Ran ${counted(done.length, 'step')}${dropped[0] ? `, without the ${dropped.length} that you dropped` : ''}.${idle.join('')}`;
    const lacking = this.wanted.find((name) => ![...done, ...dropped].some((step) => step.includes(name)));
    if (lacking) return leader.conclude('failed', `${ran} None of them names ${lacking}, so some may be missing.`);
    const printed = this.showsOutput && verdict && printedBy(verdict, leader.scope).slice(0, MAX_PRINTED);
    return leader.conclude(
      'succeeded',
      printed ? `${ran}\n\n${codeBlock(printed, 'text')}` : ran,
      `[panemate: ${ran}]`,
    );
  }

  /** Resolves to the steps that the user dropped. It approves no command: each has its own card and rating. */
  private async review(items: string[]): Promise<number[] | 'declined' | 'needs_approval'> {
    if (items.length === 1) return [];
    const proposal = { kind: 'other', summary: `A plan of ${items.length} steps`, verb: 'start', items } as const;
    const answer = await this.leader.gate.ask({ proposal, warnings: [], coveredBy: 'yes' });
    if (answer.choice === 'approve') return answer.leftOut ?? [];
    if (answer.choice !== 'unanswered') return 'declined';
    this.leader.notify(
      'Not run: the plan needs an approval that nobody could give. Ask from a terminal, or add --yes.',
    );
    return 'needs_approval';
  }

  private show(steps: readonly string[]): void {
    const texts = steps.map((step) => oneLine(step, 120));
    if (texts[1]) this.leader.scope.emit({ type: 'plan', steps: checklist(texts, this.done.length) });
  }
}
