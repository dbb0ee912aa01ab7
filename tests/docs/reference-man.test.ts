import { execa } from 'execa';
import { expect, test } from 'vitest';
import { buildProgram } from '../../src/cli/program.js';
import { SETTING_VARIABLES } from '../../src/config/settings.js';
import { missing } from '../support/programs.js';

/** roff would print typeset dashes and quotes, which no shell takes, and reads a leading dot as a request. */
const ESCAPES = { '\\': '\\e', '-': '\\-', "'": '\\(aq', '`': '\\(ga', '"': '\\(dq', '~': '\\(ti', '^': '\\(ha' };
const plain = (text) =>
  text
    .replace(/[\\\-'`"~^]/g, (character) => ESCAPES[character])
    .replace(
      /[^\n -~]/gu,
      (character) => `\\[u${character.codePointAt(0).toString(16).toUpperCase().padStart(4, '0')}]`,
    )
    .replace(/^\./gm, '\\&.');
const item = ([term, meaning]) => ['.TP', `\\fB${plain(term)}\\fR`, plain(meaning)];
const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}${text.endsWith('.') ? '' : '.'}`;

function examplesOf(command) {
  let text = '';
  command.configureOutput({ writeOut: (part) => (text += part) }).outputHelp();
  const [, examples = ''] = text.split('\nExamples:\n');
  return examples.trim() ? ['.PP', '.nf', plain(examples.trimEnd()), '.fi'] : [];
}

function commandSection(command) {
  const help = command.createHelp();
  const flags = help.visibleOptions(command).filter(({ long }) => long !== '--help');
  return [
    `.SS "${plain(help.commandUsage(command))}"`,
    plain(sentence(command.description())),
    ...help.visibleArguments(command).flatMap((operand) => item([operand.name(), help.argumentDescription(operand)])),
    ...flags.flatMap((flag) => item([flag.flags, help.optionDescription(flag)])),
    ...examplesOf(command),
  ];
}

function manPage() {
  const program = buildProgram(() => {});
  const commands = program.createHelp().visibleCommands(program);
  const variables = Object.entries(SETTING_VARIABLES).map(([key, name]) => [name, `Overrides the setting ${key}.`]);
  return [
    '.\\" Generated from the code by `npm run reference`.',
    `.TH PANEMATE 1 "" "panemate ${program.version()}"`,
    '.nh',
    '.ad l',
    '.SH NAME',
    'panemate \\- a shell copilot in a tmux pane',
    '.SH SYNOPSIS',
    '\\fBpanemate\\fR [\\fIcommand\\fR] [\\fIoptions\\fR]',
    '.SH DESCRIPTION',
    plain(program.description()),
    'A model proposes commands, you confirm, and they run in your own shell.',
    ...examplesOf(program),
    '.SH COMMANDS',
    ...commands.filter((command) => command.name() !== 'help').flatMap(commandSection),
    '.SH "EXIT STATUS"',
    '0 done, 1 failed, 2 wrong usage, 3 stopped at a card that nobody could answer, 130 interrupted.',
    '.SH ENVIRONMENT',
    ...variables.flatMap(item),
    '.SH FILES',
    'These follow the XDG variables.',
    ...item(['~/.config/panemate', 'Settings (config.toml), keys and your own tools.']),
    ...item(['~/.local/state/panemate', 'Conversations, memory, undo copies and the audit log.']),
    '.SH "SEE ALSO"',
    '\\fBtmux\\fR(1), and the manual in the docs folder of the package. Its reference.md lists every setting and tool.',
    '',
  ].join('\n');
}

test('man/panemate.1 says what the commands do; `npm run reference` writes it again', async () => {
  await expect(manPage()).toMatchFileSnapshot('../../man/panemate.1');
});

test.skipIf(missing('groff'))('the man page renders with no warning, and an example can be pasted', async () => {
  const { stdout, stderr } = await execa('groff', ['-man', '-ww', '-Tutf8', '-P-cbou'], { input: manPage() });
  expect(stderr).toBe('');
  expect(stdout).toContain('panemate init tmux >> ~/.tmux.conf');
  expect(stdout).toContain('panemate uninstall --delete-data');
});
