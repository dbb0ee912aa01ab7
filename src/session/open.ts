import '../../tools/built-in.js';
import { Conversation, type ConversationOptions } from '../agent/conversation.js';
import type { Feature, FeatureContext } from '../agent/feature.js';
import { stateFolder } from '../config/paths.js';
import { DEFAULT_PROFILE, profileNamed } from '../config/profile.js';
import { everyKey } from '../config/secrets.js';
import type { Settings } from '../config/settings-schema.js';
import type { Mode } from '../core/approval.js';
import { Failure, messageOf } from '../core/failure.js';
import type { ChatModel } from '../core/model.js';
import type { Environment, Shell } from '../core/shell.js';
import { connectModel, escalationChoice, fallbackChoice } from '../models/connect.js';
import { SecretVault } from '../privacy/secrets/vault.js';
import { ToolCatalog } from '../registry/catalog.js';
import { coreCommands } from './commands/all.js';
import { describeResumed } from './commands/resume.js';
import { loadExtensions } from './extensions/extensions.js';
import { FEATURES } from './features.js';
import { Journal } from './journal.js';
import { takeBackProfile } from './kept-profile.js';
import { LiveSettings } from './live-settings.js';
import { LocalSession } from './local-session.js';
import type { Panes } from './panes.js';

export interface SessionOptions {
  shell: Shell;
  settings: Settings;
  environment: Environment;
  /** Where the project's MCP servers are first looked for. */
  cwd: string;
  /** Present when the shell is a tmux pane. */
  panes?: Panes;
  /** It stays open between requests, so it can have background tasks. One beside a pane does. */
  lasting?: boolean;
  provider?: string;
  model?: string;
  /** Offer exactly these tools. */
  tools?: readonly string[];
  /** The name of one in the settings. A model or tools that are given here count before its own. */
  profile?: string;
  mode?: Mode;
  /** The id of a saved conversation to go on with, or true for the latest. */
  resume?: string | true;
  yes?: boolean;
  online?: boolean;
  sendPictures?: boolean;
  dryRun?: boolean;
  /** Unset, the setting decides. */
  rehearses?: ConversationOptions['rehearses'] | false;
  /** For scoring this model. The session then has only these features, and reads and stores nothing of the user's. */
  isolated?: { model: ChatModel; features: readonly Feature[]; raw: boolean };
}

/** Few, since a small model reads them with every request. It can ask for the rest. */
const STARTING_TOOLS = ['run_command', 'read_file', 'request_tools', 'above_my_paygrade'];

/** The one place where a session is put together. What it has to say as it opens is in its journal. */
export async function openSession(given: SessionOptions): Promise<LocalSession> {
  // The session's own, since they follow the file.
  const settings = { ...given.settings };
  const profile = given.isolated ? undefined : profileNamed(given.profile ?? DEFAULT_PROFILE, settings);
  const { provider, model } = given.provider || given.model ? given : (profile ?? given);
  const options = { ...given, settings, provider, model };
  const {
    shell,
    environment,
    panes,
    tools,
    mode,
    yes,
    online,
    dryRun,
    isolated,
    lasting = panes !== undefined,
  } = options;
  const [journal, catalog] = [new Journal(), new ToolCatalog()];
  const extensions = isolated ? undefined : await loadExtensions({ ...options, catalog });
  const features = isolated?.features ?? [
    coreCommands,
    ...(panes ? [panes.feature] : []),
    ...FEATURES,
    ...(extensions ? [extensions.feature] : []),
  ];
  try {
    const live = isolated ? undefined : new LiveSettings(settings, environment);
    const shared = {
      ...(isolated
        ? { connect: async () => isolated.model, vault: new SecretVault([]), raw: isolated.raw }
        : usersOwn(options)),
      settings,
      catalog,
      startingTools: STARTING_TOOLS,
      tools,
      profile,
      mode,
      yes,
      online,
      sendPictures: options.sendPictures,
      dryRun,
      refreshSettings() {
        if (!live?.refresh(conversation).length) return;
        for (const kept of [shared, own]) Object.assign(kept, derived(options));
      },
    };
    const context = { settings, environment, catalog };
    const fork: FeatureContext['fork'] = (shell, share) => {
      const { models } = conversation;
      const connect: ConversationOptions['connect'] = async (signal, choice) =>
        choice ? shared.connect(signal, choice) : share(await models.mainModel(signal));
      const journal = new Journal();
      const options = { ...shared, ...wiring(FEATURES, { ...context, shell }, journal), connect, parent: conversation };
      return new LocalSession(listening(new Conversation(options), journal), journal);
    };
    const own = {
      ...shared,
      ...wiring(features, { ...context, shell, panes: panes?.set, fork: lasting ? fork : undefined }, journal),
      target: panes && (() => panes.set.target.id),
    };
    const conversation: Conversation = listening(new Conversation(own), journal);
    journal.subscribe(({ event }) => event.type === 'forgotten' && journal.forget());
    for (const message of extensions?.notices ?? []) journal.add({ type: 'notice', message });
    if (options.resume !== undefined) resume(conversation, options);
    return new LocalSession(conversation, journal);
  } catch (error) {
    await extensions?.close();
    // There is no session to show them, and they may tell why a tool is missing.
    const told = extensions?.notices ?? [];
    throw error instanceof Failure ? new Failure(error.kind, [...told, error.message].join('\n')) : error;
  }
}

function wiring(
  features: readonly Feature[],
  context: Omit<FeatureContext, 'conversation'>,
  journal: Journal,
): Pick<ConversationOptions, 'shell' | 'emit' | 'startFeatures'> {
  return {
    shell: context.shell,
    emit: (event) => journal.add(event),
    startFeatures: (conversation) => features.flatMap(({ start }) => start?.({ ...context, conversation }) ?? []),
  };
}

function listening(conversation: Conversation, journal: Journal): Conversation {
  for (const { onEvent } of conversation.features) if (onEvent) journal.subscribe(({ event }) => onEvent(event));
  return conversation;
}

/** What is worked out anew when the settings change. */
function derived(options: SessionOptions): Pick<ConversationOptions, 'fallback' | 'rehearses'> {
  const { settings, environment, provider, model } = options;
  return {
    fallback: provider === undefined && model === undefined ? fallbackChoice({ settings, environment }) : undefined,
    rehearses: (options.rehearses ?? (settings.rehearse === 'auto' && 'for_cards')) || undefined,
  };
}

/** The user's models, keys and stored state. */
function usersOwn(
  options: SessionOptions,
): Pick<
  ConversationOptions,
  'connect' | 'escalation' | 'fallback' | 'vault' | 'environment' | 'stateFolder' | 'openUndo' | 'rehearses'
> {
  const { settings, environment, provider, model, panes, dryRun } = options;
  const surroundings = { settings, environment, staysLoaded: panes !== undefined, retries: !dryRun };
  return {
    connect: (signal, choice = { provider, model }) => connectModel(choice, surroundings, signal),
    escalation: () => escalationChoice(surroundings),
    ...derived(options),
    vault: new SecretVault(everyKey(environment, settings)),
    environment,
    stateFolder: stateFolder(environment),
    openUndo: async () => new (await import('../undo/store.js')).UndoStore(environment, settings.undo),
  };
}

/** A pane opens even when the conversation cannot be found, and says where it stands when it can. */
function resume(conversation: Conversation, { resume: id, panes, profile, settings }: SessionOptions): void {
  try {
    conversation.resume(id === true ? undefined : id);
    if (panes) conversation.emit({ type: 'notice', message: describeResumed(conversation) });
    if (profile === undefined) takeBackProfile(conversation, settings);
  } catch (error) {
    if (!panes) throw error;
    conversation.emit({ type: 'error', message: messageOf(error) });
  }
}
