import { statSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Conversation } from '../agent/conversation.js';
import { isYes } from '../agent/gate/question.js';
import type { TurnScope } from '../agent/scope.js';
import { askToSend } from '../agent/switching.js';
import { configFolder } from '../config/paths.js';
import { loadSettings } from '../config/settings.js';
import type { Settings } from '../config/settings-schema.js';
import { messageOf } from '../core/failure.js';
import type { Environment } from '../core/shell.js';
import { followProfile } from './kept-profile.js';

type Name = keyof Settings;

/** Keeps a session's settings as config.toml has them. It looks only when it is asked to, so it needs no timer. */
export class LiveSettings {
  private readonly settings: Settings;
  private readonly environment: Environment;
  /** As the file last had them. Only what differs from these is taken over, so what a flag has set stays. */
  private loaded: Settings;
  private stamp: string;

  constructor(settings: Settings, environment: Environment) {
    [this.settings, this.environment, this.loaded] = [settings, environment, { ...settings }];
    this.stamp = this.stampNow();
  }

  /** Returns the names of what has changed. */
  refresh(conversation: Conversation): Name[] {
    const stamp = this.stampNow();
    if (stamp === this.stamp) return [];
    this.stamp = stamp;
    const before = this.loaded;
    try {
      this.loaded = loadSettings(this.environment);
    } catch (error) {
      conversation.emit({ type: 'notice', message: `The settings stay as they were. ${messageOf(error)}` });
    }
    const { loaded } = this;
    const names = Object.keys({ ...before, ...loaded }) as Name[];
    const changed = names.filter((name) => !isDeepStrictEqual(before[name], loaded[name]));
    Object.assign(this.settings, Object.fromEntries(changed.map((name) => [name, loaded[name]])));
    if (changed.length > 0) applyChanges(changed, this.settings, conversation);
    return changed;
  }

  private stampNow(): string {
    try {
      const path = join(configFolder(this.environment), 'config.toml');
      const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
      return stats ? `${stats.ino} ${stats.size} ${stats.ctimeNs}` : '';
    } catch {
      return '';
    }
  }
}

/** Most settings are read where they are used. These are the ones that something has kept. */
function applyChanges(changed: Name[], settings: Settings, conversation: Conversation): void {
  const has = (...names: Name[]): boolean => names.some((name) => changed.includes(name));
  const { models, outbound, thread } = conversation;
  conversation.emit({ type: 'notice', message: `The settings have changed: ${changed.join(', ')}.` });
  outbound.isOffline = settings.offline;
  if (has('mode')) conversation.setMode(settings.mode);
  if (has('profiles')) void conversation.inTurn(async () => followProfile(conversation, settings));
  // The consent was for the old one.
  if (has('fallback', 'providers')) thread.mayFailOver = false;
  if (has('theme', 'bare_letters'))
    conversation.emit({ type: 'look', theme: settings.theme, bareLetters: settings.bare_letters });
  if (models.current && (has('model', 'provider') || (has('ollama', 'providers') && !models.isUsersChoice)))
    void conversation.inTurn(reconnect);
  conversation.announceStatus();
}

/** The edit may have been meant for the next start, so this conversation goes to no new machine unasked. */
async function reconnect(scope: TurnScope): Promise<void> {
  const { models, outbound, signal, emit } = scope;
  try {
    const model = outbound.guard(await models.sources.connect(signal));
    const { name, destination } = model;
    const isNew = destination && destination !== models.current?.destination && !outbound.hasConsent(destination);
    const warning = `From now on ${name} gets this conversation and your pane's output.`;
    if (!isNew || isYes(await askToSend(destination, warning, scope))) models.choose(model, false);
  } catch (error) {
    if (!signal.aborted) emit({ type: 'notice', message: `The model stays as it was. ${messageOf(error)}` });
  }
}
