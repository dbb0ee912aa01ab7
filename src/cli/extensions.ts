import type { Conversation } from '../agent/conversation.js';
import type { Settings } from '../config/settings-schema.js';
import type { Environment } from '../core/shell.js';

export interface Extensions {
  /** Call it once a surface listens, since it may give notices. */
  attach(conversation: Conversation): void;
  close(): Promise<void>;
}

/** Registers the user's own tools and those of their MCP servers. Call it before a conversation is built. */
export async function loadExtensions(_: {
  environment: Environment;
  settings: Settings;
  cwd: string;
}): Promise<Extensions> {
  return { attach() {}, async close() {} };
}
