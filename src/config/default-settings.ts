import { type Settings, settingsSchema } from './settings-schema.js';

/** The bundler puts the value itself here, so that a start with no config.toml builds no schema. */
export function defaultSettings(): Settings {
  return settingsSchema.parse({});
}
