import type { Settings } from '../config/settings-schema.js';
import type { ChatModel } from '../core/model.js';
import type { Session } from '../core/session.js';
import type { Environment, Shell } from '../core/shell.js';
import type { ToolCatalog } from '../registry/catalog.js';
import type { PaneSet } from '../terminal/pane/pane-set.js';
import type { Conversation } from './conversation.js';
import type { FeatureParts } from './feature-parts.js';

/** What one folder of src/features exports. Every start loads it, so it should import heavy code only on first use. */
export interface Feature {
  /** The classes of its tools. Naming one loads its file, whose `@tool` defines it. */
  tools?: readonly (new () => object)[];
  /** Called once for each session, before its conversation has a thread. */
  start?(context: FeatureContext): FeatureParts;
}

export interface FeatureContext {
  conversation: Conversation;
  shell: Shell;
  settings: Settings;
  environment: Environment;
  catalog: ToolCatalog;
  /** Present when the shell is a tmux pane. */
  panes?: PaneSet;
  /**
   * Present in a session that stays open. Opens another, which saves nothing and shares this one's mode, consents and
   * audit log. `share` gets the main model, and returns what that session talks to.
   */
  fork?(shell: Shell, share: (model: ChatModel) => ChatModel): Session;
}
