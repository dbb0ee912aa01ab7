import type { Settings } from '../config/settings-schema.js';
import type { Proposal } from '../core/approval.js';
import type { CopilotEvent, DoneReason } from '../core/events.js';
import type { Rehearsed } from '../core/rehearsal.js';
import type { Environment, Place, Shell, ShellFacts, Wait } from '../core/shell.js';
import type { Outbound } from '../outbound/outbound.js';
import type { SecretVault } from '../privacy/secrets/vault.js';
import type { Capabilities } from '../registry/host.js';
import type { KeptChange } from '../sandbox/contents.js';
import type { UndoStore } from '../undo/store.js';
import type { ActiveModel } from './active-model.js';
import type { PendingApprovals } from './gate/pending-approvals.js';
import type { Permissions } from './gate/policy.js';
import type { Thread } from './thread.js';

/** Lets the user stop waiting for the running command, or interrupt it. */
export interface WaitControls {
  handOver: AbortController;
  interrupt: AbortController;
}

/** The command that a turn waits for. */
export interface RunningCommand {
  callId: string;
  command: string;
  cwd?: string;
  wait: Wait;
  outputSoFar?(): Promise<string>;
}

/** What one turn works with. */
export interface TurnScope {
  shell: Shell;
  settings: Settings;
  vault: SecretVault;
  /** Absent where no copies are kept. */
  openUndo?(): Promise<UndoStore>;
  /** The conversation and the request that undo records are filed under. */
  origin: { conversation?: string; task?: string };
  /** Absent where nothing is saved. */
  stateFolder?: string;
  /** Leads to the user's own folders. Absent where nothing of theirs may be read. */
  environment?: Environment;
  thread: Thread;
  models: ActiveModel;
  outbound: Outbound;
  /** For the gate alone. */
  approvals: PendingApprovals;
  /** What the gate tells side questions, and how it waits for their answers. */
  asides: { running: RunningCommand | undefined; settle(): Promise<void> };
  /** Set for an investigation: the gate lets nothing through that could change something. */
  readsOnly?: boolean;
  /** Takes over what the user has changed in the settings' file. */
  refreshSettings(): void;
  capabilities: CapabilityProviders;
  /** What the features would tell the user of a model that keeps failing. */
  hintWhenStuck(): string | undefined;
  /** Resolves once the audit log holds all that has happened so far. */
  audited(): Promise<void>;
  /** Live: the mode can change while a card is open. */
  permissions: Permissions;
  /** The baseline that `eval` compares with: no retries, pre-flight or code blocks. */
  raw: boolean;
  /** Absent where commands are not rehearsed. `to_the_end` where nobody waits for a card, so none is put up early. */
  rehearses?: 'for_cards' | 'to_the_end';
  signal: AbortSignal;
  emit(event: CopilotEvent): void;
  /** Fresh controls for a command that is about to run. */
  startWait(): WaitControls;
}

/** What the capabilities of one call of a handler work with. A `Failure` that they throw becomes a tool error. */
export interface CallScope {
  scope: TurnScope;
  place: Place;
  /** The gate's own copy, which no handler can change. */
  approved: Proposal | undefined;
  /** Has these commands offered as cards after the call. */
  suggest(commands: string[]): void;
  /** Ends the turn after the call, as a declined card does. */
  endTurn(reason: DoneReason): void;
  /** What an earlier round of this call has tried in a sandbox. */
  tried: Tried | undefined;
  /** The call's result then goes to no model on another machine. */
  noteTried(tried: Tried): void;
}

/** A tool's own run in the sandbox. */
export interface Tried {
  rehearsal: Rehearsed;
  facts: ShellFacts;
  /** With these, the call's proposal is to make them for real. */
  kept?: KeptChange[];
}

/** What a tool gets from `context.use(name)`. */
export type CapabilityProviders = { [Name in keyof Capabilities]?: (call: CallScope) => Promise<Capabilities[Name]> };
