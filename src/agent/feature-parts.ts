import type { CopilotEvent } from '../core/events.js';
import type { SlashCommand } from '../core/session.js';
import type { Adviser } from './adviser.js';
import type { CapabilityProviders } from './scope.js';

/** What a feature adds to one session. */
export interface FeatureParts {
  advisers?: readonly Adviser[];
  commands?: readonly SlashCommand[];
  capabilities?: CapabilityProviders;
  /** The tools and groups that the model cannot have at present. */
  withheldTools?(): string[];
  /** What to tell the user when the model keeps failing. */
  hintWhenStuck?(): string | undefined;
  /** Whole paths that the text after an `@` could become. */
  completeMention?(prefix: string): Promise<string[]>;
  onEvent?(event: CopilotEvent): void;
  close?(): void | Promise<void>;
}
