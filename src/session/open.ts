import '../../tools/built-in.js';
import { Conversation, type ConversationOptions } from '../agent/conversation.js';
import { type AskFlags, toolsNamedBy } from '../cli/flags.js';
import { stateFolder } from '../config/paths.js';
import { everyKey } from '../config/secrets.js';
import type { Settings } from '../config/settings-schema.js';
import type { Environment } from '../core/shell.js';
import { fileAdvisers } from '../features/files/advisers.js';
import { memoryAdvisers } from '../features/memory/advisers.js';
import { expireCopies } from '../features/undo/expiry.js';
import { webAdvisers } from '../features/web/adviser.js';
import { learnRepairs } from '../fix/learner.js';
import { connectModel, escalationChoice, fallbackChoice } from '../models/connect.js';
import { SecretVault } from '../privacy/secrets/vault.js';
import type { UndoStore } from '../undo/store.js';

export interface Surroundings extends Pick<ConversationOptions, 'shell' | 'target'> {
  environment: Environment;
  settings: Settings;
}

export function buildConversation(
  flags: AskFlags,
  { environment, settings, shell, target }: Surroundings,
): Conversation {
  const { provider, model } = flags;
  const vault = new SecretVault(everyKey(environment));
  const surroundings = { settings, environment, staysLoaded: target !== undefined, retries: !flags.dryRun };
  const openUndo = async (): Promise<UndoStore> =>
    new (await import('../undo/store.js')).UndoStore(environment, settings.undo);
  const conversation = new Conversation({
    connect: (signal, choice = { provider, model }) => connectModel(choice, surroundings, signal),
    escalation: () => escalationChoice(surroundings),
    fallback: provider === undefined && model === undefined ? fallbackChoice(surroundings) : undefined,
    advisers: [...memoryAdvisers, ...fileAdvisers, ...webAdvisers],
    shell,
    target,
    settings: { ...settings, mode: flags.mode ?? settings.mode },
    vault,
    environment,
    stateFolder: stateFolder(environment),
    openUndo,
    tools: toolsNamedBy(flags),
    yes: flags.yes,
    online: flags.online,
    dryRun: flags.dryRun,
  });
  learnRepairs(conversation, vault, stateFolder(environment));
  expireCopies(conversation, stateFolder(environment), openUndo);
  return conversation;
}

/** Call it once a surface listens, since resuming may give a notice. */
export function resumeIfAsked(conversation: Conversation, flags: AskFlags): boolean {
  const isAsked = flags.continue || flags.resume !== undefined;
  if (isAsked) conversation.resume(flags.resume);
  return isAsked;
}
