import type { CopilotEvent } from '../core/events.js';
import type { Session, SlashCommand } from '../core/session.js';
import type { Voice } from '../core/voice.js';
import type { Adviser } from './adviser.js';
import type { CapabilityProviders, TurnScope } from './scope.js';

export interface CheckedReply {
  text: string;
  /** It has no call, so it would end the turn. */
  isAnswer: boolean;
}

/** What is wrong with a reply. A small model gets it once, and is asked again. */
export interface Objection {
  forUser?: string;
  forModel: string;
}

/** What a feature adds to one session. */
export interface FeatureParts {
  advisers?: readonly Adviser[];
  commands?: readonly SlashCommand[];
  capabilities?: CapabilityProviders;
  /** The tools and groups that the model cannot have at present. */
  withheldTools?(): string[];
  /** What to tell the user when the model keeps failing. */
  hintWhenStuck?(): string | undefined;
  /** Called once a reply's text has been shown, before any of its calls. */
  checkReply?(reply: CheckedReply, scope: TurnScope): Promise<Objection | undefined>;
  /** Whole paths that the text after an `@` could become. */
  completeMention?(prefix: string): Promise<string[]>;
  /** The background task that is in front. Its cards are answered through this session. */
  taskInFront?(): { id: number; session: Session } | undefined;
  /** Handed to the pane. */
  voice?: Voice;
  onEvent?(event: CopilotEvent): void;
  close?(): void | Promise<void>;
}
