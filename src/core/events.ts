import type { Answer, Card, Mode } from './approval.js';
import type { ToolCall } from './messages.js';
import type { PhaseEvent, ReplyPiece } from './model.js';
import type { Wait } from './shell.js';

/** `error` is a command that failed too; `refused` is the host's no, and `declined` the user's. */
export type ToolStatus = 'ok' | 'error' | 'declined' | 'refused' | 'cancelled';

export type DoneReason =
  | 'complete'
  /** The user declined a card, or took the command to their own prompt. */
  | 'declined'
  | 'needs_approval'
  | 'interrupted'
  | 'error';

export type CardClosing = Answer['choice'] | 'withdrawn' | 'lapsed';

export interface Status {
  /** Absent until a model has been chosen. */
  model?: string;
  mode: Mode;
  profile?: string;
  /** The target pane, such as `%3`. */
  target?: string;
  /** In tokens. */
  context?: { used: number; window: number };
  /** The other machines that this conversation may send to. */
  sendsTo: string[];
  /** How fast the last reply was written. */
  tokensPerSecond?: number;
  /** What the loaded model takes. `gpuShare` runs from 0 to 1. */
  memory?: { bytes: number; gpuShare: number };
  watching?: boolean;
  /** The background tasks that have not ended. */
  tasks?: TaskOutline[];
}

export interface TaskOutline {
  id: number;
  text: string;
  /** `waiting` is at a card, which `/fg` shows. */
  state: 'working' | 'waiting' | 'done' | 'declined' | 'stopped' | 'failed';
}

export interface PlanStep {
  text: string;
  state: 'done' | 'current' | 'pending';
}

export type CopilotEvent =
  /** A turn begins. Its last event is `done`. */
  | { type: 'request'; text: string }
  /** A side question, within a turn. Its answer follows, up to `aside_end`, and any card stays open. */
  | { type: 'aside'; text: string }
  | { type: 'aside_end' }
  /** A background task has begun, waits, goes on or has ended. */
  | { type: 'task'; task: TaskOutline }
  /** The settings that a surface goes by have changed. */
  | { type: 'look'; theme: 'terminal' | 'light' | 'dark'; bareLetters: boolean }
  /** What the model does before its first piece. */
  | PhaseEvent
  /** The next reply is not the main model's, but that of `source`, a cloud model. */
  | { type: 'reply_from'; source: string }
  | ReplyPiece
  /** Closes the pieces of one reply. `cut` when it was stopped, or broke off. */
  | { type: 'reply_end'; cut: boolean; tokens?: { prompt: number; reply: number } }
  /** A wait before a retry. `untilMs` is its end, on the clock of `Date.now()`. */
  | { type: 'countdown'; message: string; untilMs: number }
  /** Offers to send `request` at the press of one key. With no `text`, takes the offer back. */
  | { type: 'hint'; text?: string; request?: string }
  | { type: 'plan'; steps: PlanStep[] }
  | { type: 'tool_call'; call: ToolCall }
  /** A command is being tried in a sandbox. Its card, or its result, comes next. */
  | { type: 'rehearsing' }
  | { type: 'proposal'; card: Card }
  /** An open card with its rehearsal filled in. Its proposal, rating and choices are as before. */
  | { type: 'card_update'; card: Card }
  /** Closes a card. `withdrawn` when the turn was stopped first, and `lapsed` when a rehearsal outdated it. */
  | { type: 'answer'; id: string; choice: CardClosing }
  /** An approved command is under way, until the `tool_result` of its call. */
  | { type: 'waiting'; callId: string; wait: Wait }
  /** `summary` tells the step to the user in plain words; `output` is what the model gets. A command that ended has an `exitCode`. */
  | {
      type: 'tool_result';
      callId: string;
      name: string;
      status: ToolStatus;
      summary: string;
      output: string;
      exitCode?: number;
      /** It was to edit files, and left them as they were. */
      changedNothing?: boolean;
      /** For the user: what a command really changed, and where its rehearsal differed. */
      changed?: string;
    }
  /** What a /command gave. `diff` is a unified diff, to be coloured. In a `list`, a long line goes on indented. */
  | { type: 'command_reply'; text: string; format?: 'diff' | 'list' }
  /** The user has had what came before forgotten, or has started anew. */
  | { type: 'forgotten' }
  /** Only for a subscriber that asked for entries which the journal no longer has. It should take a snapshot. */
  | { type: 'gap' }
  /** `disputesReply` when it says that the text before it is untrue, or has no source. */
  | { type: 'notice'; message: string; disputesReply?: boolean }
  | { type: 'error'; message: string }
  | { type: 'status'; status: Status }
  | { type: 'done'; reason: DoneReason };
