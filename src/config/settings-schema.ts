import * as z from 'zod';
import { MODES } from '../core/approval.js';
import { extensionSettings } from './sections/extension.js';
import { fileSettings } from './sections/file.js';
import { memorySettings } from './sections/memory.js';
import { profileSettings } from './sections/profile.js';
import { providerSettings } from './sections/provider.js';
import { voiceSettings } from './sections/voice.js';
import { webSettings } from './sections/web.js';

const positive = (): z.ZodInt => z.int().positive();

/** Every key of config.toml. The descriptions become the reference in docs/. A start builds only those that are set. */
const FIELDS = {
  version: () => z.literal(1).default(1).describe('The format of this file.'),
  model: () => z.string().min(1).optional().describe('The model. Unset, an installed Ollama chat model is picked.'),
  mode: () => z.enum(MODES).default('confirm').describe('How much is asked before a command runs.'),
  max_steps: () => positive().default(20).describe('Model requests in one turn.'),
  command_timeout: () =>
    positive().default(300).describe('Seconds that a command of `ask` or `fix` may run with no terminal.'),
  save_conversations: () => z.boolean().default(true).describe('Save conversations, for `--continue` and `--resume`.'),
  offline: () => z.boolean().default(false).describe('Turn off everything that would leave this machine.'),
  warm_up: () => z.boolean().default(true).describe('Have a local model read the prompt while you type in the pane.'),
  bare_letters: () => z.boolean().default(true).describe('Let a letter answer a card with no Enter, after a pause.'),
  notify_command: () =>
    z
      .string()
      .optional()
      .describe('Run by `sh` when a card waits or a long job ends out of sight. The text is in `$PANEMATE_MESSAGE`.'),
  rehearse: () =>
    z
      .enum(['auto', 'off'])
      .default('auto')
      .describe('`auto` tries a command in a sandbox before its card, where the machine has one.'),
  theme: () =>
    z.enum(['terminal', 'light', 'dark']).default('terminal').describe("`terminal` uses the terminal's own colours."),
  plain: () => z.boolean().default(false).describe('Always print plain lines, as `--plain` does.'),
  ollama: () =>
    z
      .strictObject({
        host: z.string().optional().describe("The server's address, in any spelling of `OLLAMA_HOST`."),
        num_ctx: positive()
          .optional()
          .describe("The window in tokens. Unset, it is sized from the model's limit and the memory."),
        num_thread: positive()
          .optional()
          .describe(
            "The threads of a model on the processor. Unset, Ollama's own number, or fewer while cores are busy.",
          ),
        think: z.boolean().optional().describe('Let a model think before it answers. Unset, it does so only on a GPU.'),
        protocol: z
          .enum(['native', 'text', 'blocks'])
          .optional()
          .describe('How the model is asked to make a call. Unset, it is chosen by its family and size.'),
      })
      .prefault({}),
  download: () =>
    z
      .strictObject({
        source: z
          .enum(['auto', 'ollama', 'huggingface'])
          .default('auto')
          .describe("Where a model comes from. `auto` tries Ollama's registry, then Hugging Face."),
        huggingface_model: z.string().optional().describe('The repository to import, in place of the default.'),
        huggingface_url: z.string().default('https://huggingface.co').describe('Hugging Face, or a mirror of it.'),
        ollama_release_url: z
          .string()
          .default('https://github.com/ollama/ollama/releases/latest/download')
          .describe("The folder of Ollama's release archives."),
      })
      .prefault({}),
  commands: () =>
    z
      .strictObject({
        allow: z.array(z.string()).default([]).describe('Patterns of commands that run without asking.'),
        deny: z.array(z.string()).default([]).describe('Patterns of commands that are always refused.'),
      })
      .prefault({}),
  targets: () =>
    z
      .strictObject({
        production: z
          .array(z.string().min(1))
          .default([])
          .describe(
            'Contexts, profiles, workspaces, hosts and databases that are production. `*` stands for any text.',
          ),
        not_production: z.array(z.string().min(1)).default([]).describe('Those whose names only look like it.'),
      })
      .prefault({}),
  undo: () =>
    z
      .strictObject({
        max_copy_mb: positive().default(500).describe('The most that one checkpoint holds.'),
        max_total_mb: positive().default(2000).describe('All copies together. The oldest go first.'),
        max_age_days: positive().default(7).describe('How long a copy is kept.'),
      })
      .prefault({}),
  ...providerSettings,
  ...profileSettings,
  ...webSettings,
  ...fileSettings,
  ...voiceSettings,
  ...memorySettings,
  ...extensionSettings,
};

export type Settings = z.output<z.ZodObject<{ [Name in keyof typeof FIELDS]: ReturnType<(typeof FIELDS)[Name]> }>>;

export const SETTING_NAMES = Object.keys(FIELDS);

/** The schema of a table that has these keys and sections, and no others. */
export function schemaOf(names: readonly string[]): z.ZodObject {
  const named = Object.entries(FIELDS).filter(([name]) => names.includes(name));
  return z.strictObject(Object.fromEntries(named.map(([name, build]) => [name, build()])));
}

export const settingsSchema = z.lazy(() => schemaOf(SETTING_NAMES)) as z.ZodType as z.ZodType<Settings>;

/** Each dotted key with its schema. */
export function settingKeys(): [string, z.ZodType][] {
  return Object.entries<z.ZodType>(schemaOf(SETTING_NAMES).shape).flatMap(([name, schema]): [string, z.ZodType][] => {
    const inner = schema instanceof z.ZodPrefault ? schema.unwrap() : schema;
    if (!(inner instanceof z.ZodObject)) return [[name, schema]];
    return Object.entries<z.ZodType>(inner.shape).map(([key, field]) => [`${name}.${key}`, field]);
  });
}
