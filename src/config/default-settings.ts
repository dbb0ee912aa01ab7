import { type Settings, settingsSchema } from './settings-schema.js';

/** The bundler puts the value itself here, so that a start need not build the schema. */
export function defaultSettings(): Settings {
  return settingsSchema.parse({});
}
