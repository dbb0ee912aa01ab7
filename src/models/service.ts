import { keyVariablesOf, PROVIDER_PRESETS, type WireFormat } from '../config/provider-presets.js';
import { type FoundKey, findKey, misspeltKeyName } from '../config/secrets.js';
import type { Settings } from '../config/settings-schema.js';
import { Failure } from '../core/failure.js';
import { isLoopback } from '../core/loopback.js';
import type { Loan } from '../core/model.js';
import { nearest } from '../core/nearest.js';
import type { Environment } from '../core/shell.js';
import { OFFLINE_REASON } from '../outbound/outbound.js';

const ENTRY_WINDOW = 8192;
export const MAX_KEY_LENGTH = 8192;

export interface ModelSurroundings {
  settings: Settings;
  environment: Environment;
  /** For the pane, where the next question may come after a long command. */
  staysLoaded?: boolean;
  /** For a request from beside a pane. */
  loan?: Promise<Loan | undefined>;
  /** False makes each chat one request, whatever the answer. */
  retries?: boolean;
}

/** A provider other than the user's own Ollama: a preset, an entry of `[providers]`, or one laid over the other. */
export interface Service {
  name: string;
  title: string;
  format: WireFormat;
  /** Has no slash at its end. */
  url: string;
  /** The variable or setting that changes `url`. */
  urlSetting: string;
  /** Absent only for an entry of the user's own on this machine. */
  destination?: string;
  /** On loopback, where a proxy or a tunnel cannot be told from a model that runs here. */
  mayRelay: boolean;
  /** Unset, the model's name decides. */
  canSee?: boolean;
  keyVariables: [string, ...string[]];
  keyPage?: string;
  needsKey: boolean;
  key?: FoundKey;
  model?: string;
  window: number;
}

export function providerNames(settings: Settings): string[] {
  return [...new Set(['ollama', ...PROVIDER_PRESETS.keys(), ...Object.keys(settings.providers)])];
}

/** Reads the settings and the keys, and contacts nobody. */
export function describeService(name: string, { settings, environment }: ModelSurroundings): Service {
  if (!providerNames(settings).includes(name)) throw unknownProvider(name, settings);
  const preset = PROVIDER_PRESETS.get(name);
  const entry = settings.providers[name] ?? {};
  const exported = preset && environment[preset.urlVariable]?.trim();
  const urlSetting = preset && (exported || !entry.url) ? preset.urlVariable : `\`providers.${name}.url\``;
  const url = parseUrl(exported || entry.url || preset?.url, urlSetting);
  const keyVariables = keyVariablesOf(name, entry);
  if (!/^[A-Z_][A-Z\d_]*$/.test(keyVariables[0])) {
    throw new Failure(
      'failed',
      `\`providers.${name}.key_variable\` must name a variable in capitals, such as TEAM_KEY, and not hold the key.`,
    );
  }
  return {
    name,
    title: preset?.title ?? name,
    format: entry.format ?? preset?.format ?? 'openai',
    url: url.origin + url.pathname.replace(/\/+$/, ''),
    urlSetting,
    destination: preset || !isLoopback(url.hostname) ? url.host : undefined,
    mayRelay: !entry.gets_secrets,
    canSee: entry.vision,
    keyVariables,
    keyPage: preset?.keyPage,
    needsKey: Boolean(preset ?? entry.key_variable),
    key: findKey(keyVariables, environment),
    model: entry.model ?? preset?.model,
    window: entry.window ?? preset?.window ?? ENTRY_WINDOW,
  };
}

/** The service, or a `Failure` with the cure when it may not or cannot be used. */
export function usableService(name: string, surroundings: ModelSurroundings): Service {
  const service = describeService(name, surroundings);
  const { title, key, destination } = service;
  if (destination) refuseIfOffline(title, destination, surroundings.settings);
  if (service.needsKey && !key) {
    const slip = misspeltKeyName(service.keyVariables, surroundings.environment);
    const hint = slip ? `secrets.json has \`${slip}\`. Did you mean \`${service.keyVariables[0]}\`? ` : '';
    throw new Failure('failed', `${title} has no key.`, { cure: `${hint}${howToSetKey(service)}` });
  }
  if (key && !isWellFormedKey(key.value)) {
    throw new Failure('failed', `${whereKeyIs(key)} holds a space or a character that no key has.`, {
      cure: howToSetKey(service),
    });
  }
  return service;
}

export function refuseIfOffline(what: string, destination: string, settings: Settings): void {
  if (!settings.offline) return;
  throw new Failure('failed', `${what} is at ${destination}, but ${OFFLINE_REASON}.`, {
    cure: 'Choose a local model.',
  });
}

/** Anything else cannot go in a header, and the error that said so would quote it. */
export function isWellFormedKey(key: string): boolean {
  return key.length <= MAX_KEY_LENGTH && /^[!-~]+$/.test(key);
}

export function whereKeyIs({ variable, source }: FoundKey): string {
  return source === 'environment' ? variable : `${variable} in ${source}`;
}

export function howToSetKey({ name, key, keyVariables, keyPage }: Service): string {
  const page = keyPage ? ` Keys are made at ${keyPage}.` : '';
  if (key?.source === 'environment') {
    return `Export a good one, or unset it and run \`panemate connect ${name}\`.${page}`;
  }
  return `Run \`panemate connect ${name}\` (in the pane, /connect ${name}), or set ${keyVariables[0]}.${page}`;
}

function parseUrl(text: string | undefined, setting: string): URL {
  const url = text && URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password && !url.search) return url;
  // The value is not quoted, since it may hold a key.
  throw new Failure(
    'failed',
    `${setting} must be an http or https URL with no password or query, such as http://127.0.0.1:8080/v1.`,
  );
}

function unknownProvider(name: string, settings: Settings): Failure {
  const names = providerNames(settings);
  const guess = nearest(name, names);
  // A name that is like none is not quoted: it may be a key, typed in the wrong place.
  const fault = guess ? `There is no provider "${name}". Did you mean ${guess}?` : 'There is no such provider.';
  return new Failure('usage', fault, {
    cure: `Use one of ${names.join(', ')}, or add [providers.NAME] to config.toml.`,
  });
}
