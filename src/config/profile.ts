import { Failure } from '../core/failure.js';
import { nearest } from '../core/nearest.js';
import type { Settings } from './settings-schema.js';

export type Profile = Settings['profiles'][string] & { name: string };

/** The one that holds when none is named. It changes nothing, unless the settings have it. */
export const DEFAULT_PROFILE = 'default';

export function profileNamed(name: string, { profiles }: Settings): Profile {
  if (Object.hasOwn(profiles, name)) return { ...profiles[name], name };
  if (name === DEFAULT_PROFILE) return { name };
  const names = Object.keys(profiles);
  const guess = nearest(name, names);
  const cure = names.length > 0 ? `There are: ${names.join(', ')}.` : `Add [profiles.${name}] to config.toml.`;
  throw new Failure('usage', `There is no profile ${name}.`, { cure: guess ? `Did you mean ${guess}?` : cure });
}
