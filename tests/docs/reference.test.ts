import { expect, test } from 'vitest';
import * as z from 'zod';
import { buildProgram } from '../../src/cli/program.js';
import { SETTING_VARIABLES } from '../../src/config/settings.js';
import { settingKeys } from '../../src/config/settings-schema.js';
import { definedTools, specOf } from '../../src/registry/registry.js';
import { paneCommand } from '../../src/session/commands/panes.js';
import { converse } from '../support/conversation.js';

const code = (text) => `\`${text}\``;
const row = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
const table = (heads, rows) => [row(heads), row(heads.map(() => '---')), ...rows.map(row)].join('\n');
const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}${text.endsWith('.') ? '' : '.'}`;

/** A flag that means the same to several commands has one row. */
function commandTables(program) {
  const help = program.createHelp();
  const commands = help.visibleCommands(program).filter((command) => command.name() !== 'help');
  const flags = new Map();
  for (const command of commands) {
    for (const flag of help.visibleOptions(command).filter(({ long }) => long !== '--help')) {
      const [name, meaning] = [code(flag.flags), help.optionDescription(flag)];
      const takers = flags.get(name + meaning)?.[0];
      flags.set(name + meaning, [takers ? `${takers}, ${command.name()}` : command.name(), name, meaning]);
    }
  }
  const usageOf = (command) => code(`${command.name()} ${command.usage().replace('[options]', '').trim()}`.trim());
  return [
    table(
      ['`panemate`', 'Does'],
      commands.map((command) => [usageOf(command), sentence(command.description())]),
    ),
    table(['Of', 'Flag', 'Means'], [...flags.values()]),
  ];
}

function settingRows(key, schema) {
  const shape = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  const describe = (name, { type = '', enum: choices, default: preset, description = '' }) => [
    code(name),
    preset === undefined ? `(${type})` : code(JSON.stringify(preset)),
    (choices ? `${choices.map(code).join(', ')}. ` : '') +
      description +
      (SETTING_VARIABLES[name] ? ` ${code(SETTING_VARIABLES[name])} overrides it.` : ''),
  ];
  const fields = Object.entries(shape.additionalProperties?.properties ?? {});
  return fields.length > 0
    ? fields.map(([field, inner]) => describe(`${key}.NAME.${field}`, inner))
    : [describe(key, shape)];
}

function toolRow(tool) {
  const { properties = {}, required } = specOf(tool).parameters;
  const names = Object.keys(properties).map((name) => (required.includes(name) ? name : `${name}?`));
  return [code(`${tool.name}(${names.join(', ')})`), tool.group === tool.name ? '' : tool.group, tool.description];
}

test('docs/reference.md says what the code does; `npm run reference` writes it again', async () => {
  const { session } = await converse([]);
  const slashRows = [...session.snapshot().commands, paneCommand()].map(({ name, argumentHint = '', summary }) => [
    code(`/${name} ${argumentHint}`.trim()),
    summary,
  ]);
  const parts = [
    '# Reference',
    'Generated from the code by `npm run reference`.',
    '## Commands',
    'Exit status: 0 done, 1 failed, 2 wrong usage, 3 stopped at a card that nobody could answer, 130 interrupted.',
    ...commandTables(buildProgram(() => {})),
    '## Commands of the pane',
    'Beside `/help`, `/clear`, `/copy`, `/listen`, `/speak`, `/web` and `/quit`:',
    table(['Command', 'Does'], slashRows),
    '## Settings',
    'They live in `$XDG_CONFIG_HOME/panemate/config.toml` (by default under `~/.config`), which need not exist. Flags beat the environment, which beats the file. A key with no default shows its type.',
    table(
      ['Key', 'Default', 'Means'],
      settingKeys().flatMap(([key, schema]) => settingRows(key, schema)),
    ),
    '## Tools',
    'A model starts with `run_command`, `read_file`, `request_tools` and, when a key is set, `above_my_paygrade`. It asks for a group by `request_tools`.',
    table(
      ['Tool', 'Group', 'As the model is told'],
      definedTools()
        .sort((a, b) => a.name.localeCompare(b.name))
        .map(toolRow),
    ),
  ];
  await expect(`${parts.join('\n\n')}\n`).toMatchFileSnapshot('../../docs/reference.md');
});
