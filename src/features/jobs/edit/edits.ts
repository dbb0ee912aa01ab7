import type { Verdict } from '../../../agent/gate/verdict.js';
import type { DoneReason } from '../../../core/events.js';
import type { Workspace } from '../../../facts/workspace.js';
import type { Leader } from '../leader.js';
import { applyChange, type Change } from './new-lines.js';

/** A model that finds no bug adds a comment, or a space. */
const codeOf = (lines: readonly string[]): string =>
  lines.map((line) => line.replace(/ (?:#|\/\/) [^'"`]*$/, '').trimEnd()).join('\n');

/** The edits of one fix. Each is on trial until it is kept, so that wrong guesses do not pile up in the user's file. */
export class Edits {
  private readonly leader: Leader;
  private readonly workspace: Workspace;
  private readonly kept = new Map<string, Change>();
  private readonly tried = new Set<string>();
  private onTrial: Change | undefined;

  constructor(leader: Leader, workspace: Workspace) {
    this.leader = leader;
    this.workspace = workspace;
  }

  /** A sentence for the user. */
  get state(): string {
    const paths = new Set([...this.kept.keys(), ...(this.onTrial ? [this.onTrial.path] : [])]);
    return paths.size > 0
      ? `Edited ${[...paths].map((path) => this.workspace.nameOf(path)).join(', ')}.`
      : 'Nothing is changed.';
  }

  hasTried({ before, after }: Change): boolean {
    return this.tried.has(codeOf(after)) || codeOf(after) === codeOf(before);
  }

  /** `change` is from the file as it was before the edit on trial, whose place it takes. */
  async make(change: Change): Promise<Verdict> {
    this.tried.add(codeOf(change.after));
    const reverted = this.onTrial?.path === change.path ? undefined : await this.revert();
    if (reverted && reverted.status !== 'ok') return reverted;
    const before = this.onTrial?.after ?? change.before;
    const verdict = await applyChange({ ...change, before }, this.leader, this.workspace);
    if (verdict.status === 'ok') this.onTrial = change;
    return verdict;
  }

  keep(): void {
    const { onTrial, kept } = this;
    if (onTrial) kept.set(onTrial.path, { ...onTrial, before: kept.get(onTrial.path)?.before ?? onTrial.before });
    this.onTrial = undefined;
  }

  /** Only a command that passes proves an edit, so all of them go. Resolves to why the turn must stop, if it must. */
  async takeBack(): Promise<DoneReason | undefined> {
    this.keep();
    for (const change of this.kept.values()) {
      const verdict = change.before.join('\n') === change.after.join('\n') ? undefined : await this.undo(change);
      if (verdict && verdict.status !== 'ok') return verdict.stop;
      this.kept.delete(change.path);
    }
    return undefined;
  }

  private async revert(): Promise<Verdict | undefined> {
    const verdict = this.onTrial && (await this.undo(this.onTrial));
    if (verdict?.status === 'ok') this.onTrial = undefined;
    return verdict;
  }

  private undo({ path, before, after }: Change): Promise<Verdict> {
    this.leader.notify('That did not mend it. The next card takes the edit back.');
    return applyChange({ path, before: after, after: [...before] }, this.leader, this.workspace);
  }
}
