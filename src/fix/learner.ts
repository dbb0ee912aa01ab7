import type { Conversation } from '../agent/conversation.js';
import type { Feature } from '../agent/feature.js';
import type { Thread } from '../agent/thread.js';
import { stateFolder } from '../config/paths.js';
import type { Card } from '../core/approval.js';
import type { CopilotEvent, DoneReason } from '../core/events.js';
import { messageOf } from '../core/failure.js';
import { nearest } from '../core/nearest.js';
import type { SecretVault } from '../privacy/secrets/vault.js';
import { saveLearntFix } from '../store/learnt-fixes.js';
import { finishBeforeExit } from '../system/unfinished.js';
import { isErrorLine } from '../terminal/output/error-lines.js';
import { lessonOf, sharesWord } from './lessons.js';

const ASKS_FOR_REPAIR = /\b(?:fix|repair|solve|why|wrong|broken?|fail\w*|error|work|happened)\b/i;
/** These are rated `read`, and yet a later command depends on them. */
const SETS_UP_SHELL = /^(?:cd|pushd|export|unset|set|\w+=\S*)(?: |$)/;
const MAX_STEPS = 5;
/** "Why did that fail?" and then "do it". */
const TURNS_KEPT_OPEN = 2;

/** A failure, and what has been done about it since. */
interface Case {
  command: string;
  output: string;
  /** Approved commands that succeeded, less those that only looked. */
  steps: string[];
  /** There is a sign that the steps are about this failure. */
  isAddressed: boolean;
  turns: number;
}

/** Learns the repairs that succeed in a conversation, whichever model proposed them. */
export const learntFixes: Feature = {
  start({ conversation, environment }) {
    const learner = new Learner(conversation, conversation.vault, stateFolder(environment));
    return { onEvent: (event) => learner.take(event) };
  },
};

class Learner {
  private readonly conversation: Conversation;
  private readonly vault: SecretVault;
  private readonly stateFolder: string;
  private readonly cards = new Map<string | undefined, Card>();
  private cases: Case[] = [];
  private seen: Thread['evidence'];
  /** Undefined between turns. */
  private request: string | undefined;
  private hasJustFailed = false;

  constructor(conversation: Conversation, vault: SecretVault, stateFolder: string) {
    this.conversation = conversation;
    this.vault = vault;
    this.stateFolder = stateFolder;
  }

  take(event: CopilotEvent): void {
    if (event.type === 'request') this.request = event.text;
    if (this.request === undefined) return;
    if (event.type === 'proposal' || event.type === 'done') this.noteFailure(ASKS_FOR_REPAIR.test(this.request));
    if (event.type === 'proposal') this.cards.set(event.card.callId, event.card);
    if (event.type === 'answer' && event.choice === 'insert') this.cards.clear();
    if (event.type === 'reply_from') for (const open of this.cases) open.isAddressed = true;
    if (event.type === 'done') this.endTurn(event.reason);
    if (event.type !== 'tool_result') return;
    const card = this.cards.get(event.callId);
    if (!card || card.proposal.kind === 'send') return;
    // A command that was left running has not succeeded yet.
    const hasSucceeded = card.proposal.kind !== 'command' || event.exitCode === 0;
    if (event.status === 'ok' && hasSucceeded) this.noteSuccess(card);
    else if (event.status === 'error' && card.risk !== 'read') this.hasJustFailed = true;
    this.noteFailure(false);
  }

  private noteFailure(isAddressed: boolean): void {
    const { evidence } = this.conversation.thread;
    // The user has had the terminal's text forgotten, or has started anew.
    if (!evidence) this.cases = [];
    if (!evidence || evidence === this.seen) return;
    this.seen = evidence;
    const { command, output } = evidence.failed ?? { command: '', output: evidence.text };
    if (!command && !output.split('\n').some(isErrorLine)) return;
    // When it fails again, the steps so far were no repair.
    const earlier = this.cases.find((open) => open.command === command);
    this.cases = this.cases.filter((open) => open !== earlier);
    this.cases.push({ command, output, steps: [], isAddressed: isAddressed || !!earlier?.isAddressed, turns: 0 });
  }

  private noteSuccess({ proposal, risk, place }: Card): void {
    // No command here would do again what an edit did, or what was done on another host.
    if (proposal.kind !== 'command' || place?.remote || place?.kind === 'repl') {
      this.cases = [];
      return;
    }
    const { command } = proposal;
    if (risk !== 'read') this.hasJustFailed = false;
    for (const open of this.cases) {
      const isRerun = command === open.command || command.endsWith(` && ${open.command}`);
      const isTry = isAnotherTry(command, open.command);
      if (isRerun || isTry || risk !== 'read' || SETS_UP_SHELL.test(command)) open.steps.push(command);
      open.isAddressed ||= isTry || (risk !== 'read' && sharesWord(command, complaintOf(open)));
      if (isRerun) this.learn(open);
    }
  }

  /** With no rerun to prove them, steps count only if they were about the failure and the turn saw them through. */
  private endTurn(reason: DoneReason): void {
    const isSeenThrough = !this.hasJustFailed && reason !== 'interrupted' && reason !== 'declined';
    for (const open of this.cases) {
      if (isSeenThrough && open.isAddressed && open.steps.length > 0) this.learn(open);
    }
    this.cases = this.cases.filter((open) => open.steps.length === 0 && ++open.turns < TURNS_KEPT_OPEN);
    this.cards.clear();
    this.request = undefined;
    this.hasJustFailed = false;
  }

  private learn(solved: Case): void {
    this.cases = this.cases.filter((open) => open !== solved);
    const { steps } = solved;
    // After one of these, `&&` would not join what follows to the whole step.
    const canChain = steps.slice(0, -1).every((step) => !/[\n#]|[;&]\s*$/.test(step));
    const lesson = canChain && steps.length <= MAX_STEPS && lessonOf(solved, steps.join(' && '), this.vault);
    if (!lesson) return;
    const tell = (error: unknown): void =>
      this.conversation.emit({ type: 'notice', message: `The repair was not learnt. ${messageOf(error)}` });
    finishBeforeExit(saveLearntFix(this.stateFolder, lesson).catch(tell));
  }
}

function complaintOf({ output }: Case): string {
  return output.split('\n').filter(isErrorLine).join('\n');
}

/** Whether it is the failed command again, with words added or respelt. */
function isAnotherTry(command: string, failed: string): boolean {
  if (!failed || /\s--(?:help|version)\b/.test(command)) return false;
  const wordsOf = (text: string): string[] => text.replace(/^(?:(?:sudo|\w+=\S*)\s+)+/, '').split(/\s+/);
  const [words, old] = [wordsOf(command), wordsOf(failed)];
  const isIn = (word: string, among: string[]): boolean =>
    among.some((other) => other.endsWith(`/${word}`)) || nearest(word, among) !== undefined;
  return old.every((word, index) => isIn(word, index === 0 ? words.slice(0, 1) : words));
}
