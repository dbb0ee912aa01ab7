// Every file that people write for panemate, in every way that their editors save it.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { repairByRule } from '../../src/command/repair/repair.js';
import { stateFolder } from '../../src/config/paths.js';
import { findKey } from '../../src/config/secrets.js';
import { loadSettings } from '../../src/config/settings.js';
import { readSuite } from '../../src/eval/alfa/suite.js';
import { findToolchains } from '../../src/facts/toolchains.js';
import { IgnoreRules } from '../../src/files/ignore-rules.js';
import { readServerFile } from '../../src/mcp/server-file.js';
import { putMarkedLine, removeMarkedLine, stateOfLine } from '../../src/setup/marked-line.js';
import { rivalBinding } from '../../src/setup/tmux-key.js';
import { loadConsents } from '../../src/store/consents.js';
import { listFacts } from '../../src/store/facts.js';
import { editText } from '../../src/ui/screen/external-editor.js';
import { commandLine, lastMessage } from '../support/cli.js';
import { converseExtended } from '../support/extensions.js';
import { testHome } from '../support/home.js';

const crlf = (text) => text.replaceAll('\n', '\r\n');
const SAVINGS = {
  clean: (text) => text,
  'a BOM': (text) => `\ufeff${text}`,
  CRLF: crlf,
  'UTF-16 as PowerShell writes it': (text) => iconv.encode(`\ufeff${crlf(text)}`, 'utf-16le'),
  'big-endian UTF-16': (text) => iconv.encode(`\ufeff${text}`, 'utf-16be'),
  'Windows-1252': (text) => iconv.encode(crlf(text), 'cp1252'),
  'empty lines': (text) => `\n\n${text.replaceAll('\n', '\n\n')}`,
  'no last line end': (text) => text.trimEnd(),
};

const CONFIG = '.config/panemate';
const STATE = '.local/state/panemate';
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

async function repairOf(command, output, { home, env }) {
  const facts = { program: 'bash', cwd: home, environment: env, aliases: new Map(), functions: new Set() };
  return (await repairByRule({ command, cwd: home, exitCode: 1, output, outputSeen: 'whole' }, facts))?.command;
}

/** `read` gives `result`. With `inUtf16`, the file's own program cannot read that encoding, and this is the outcome. */
const FILES = {
  [`${CONFIG}/config.toml`]: {
    text: 'model = "café"\n[commands]\nallow = ["git status"]\n',
    read: ({ env }) => [loadSettings(env).model, loadSettings(env).commands.allow],
    result: ['café', ['git status']],
  },
  [`${CONFIG}/secrets.json`]: {
    text: json({ GEMINI_API_KEY: 'clé' }),
    read: ({ env }) => findKey(['GEMINI_API_KEY'], env).value,
    result: 'clé',
  },
  '.mcp.json': {
    text: json({ mcpServers: { notes: { command: 'serve', args: ['café'] } } }),
    read: ({ path }) => readServerFile(path).servers.map(({ command, args }) => [command, ...args]),
    result: [['serve', 'café']],
  },
  [`${STATE}/memory.md`]: {
    text: '- I like café au lait\n- I use pnpm\n',
    read: ({ env }) => listFacts(stateFolder(env)),
    result: ['I like café au lait', 'I use pnpm'],
  },
  [`${STATE}/consents.json`]: {
    text: json({ version: 1, destinations: ['example.com'] }),
    read: ({ env }) => loadConsents(stateFolder(env)),
    result: ['example.com'],
  },
  'suite.json': {
    text: json([{ query: 'print café', gold: 'echo café' }]),
    read: async ({ path }) => (await readSuite(path))[0].requests,
    result: ['print café'],
  },
  'package.json': {
    text: json({ description: 'café', scripts: { build: 'tsc' } }),
    read: async (at) => [
      (await findToolchains(at.home, ['package.json']))[0].commands,
      await repairOf('npm run biuld', 'npm error Missing script: "biuld"', at),
    ],
    result: [['npm install', 'npm run build'], 'npm run build'],
  },
  Makefile: {
    text: 'build:\n\techo café\ntest:\n\ttrue\n',
    read: async (at) => [
      (await findToolchains(at.home, ['Makefile']))[0].commands,
      await repairOf('make biuld', "make: *** No rule to make target 'biuld'.  Stop.", at),
    ],
    result: [['make build', 'make test'], 'make build'],
  },
  'requirements.txt': {
    text: 'ourlib\n# café\n',
    read: (at) => repairOf('python3 app.py', "ModuleNotFoundError: No module named 'ourlib'", at),
    result: 'python3 -m pip install ourlib && python3 app.py',
  },
  '.gitignore': {
    text: '*.log\n# café\nout/\n',
    async read({ home }) {
      const rules = await IgnoreRules.of(home, home);
      return ['a.log', 'out', 'src'].filter((name) => rules.ignores(join(home, name), !name.includes('.')));
    },
    result: ['a.log', 'out'],
    inUtf16: [],
  },
  '.tmux.conf': {
    text: 'bind a last-window\n# café\n',
    read: ({ env }) => rivalBinding(env),
    result: 'last-window',
  },
  '.bashrc': {
    text: '# café\nalias l=ls\n',
    async read({ path }) {
      const before = readFileSync(path);
      const outcome = await putMarkedLine(path, 'true').then(
        () => stateOfLine(path, 'true'),
        ({ message }) => message.slice(path.length),
      );
      await removeMarkedLine(path);
      return [outcome, readFileSync(path).equals(before)];
    },
    result: ['present', true],
    inUtf16: [' is in UTF-16, which no shell or tmux reads. Save it as UTF-8.', true],
  },
  'a command from the editor': {
    text: 'echo café\nls\n',
    read: async ({ path }) =>
      (await editText('ls', async (draft) => writeFileSync(draft, readFileSync(path)))).split('\n').filter(Boolean),
    result: ['echo café', 'ls'],
  },
};

/** These reach the model, so one conversation reads them all. */
const TOLD = {
  [`${CONFIG}/rules.md`]: 'Rule: say café.\n',
  [`${CONFIG}/skills/deploy/SKILL.md`]: '---\nname: ship\ndescription: Ship the café\n---\nRun it.\n',
  [`${CONFIG}/tools/menu.ts`]: `import { tool } from 'panemate';
    import * as z from 'zod';
    export class Menu {
      @tool({ name: 'menu', description: 'The menu.', schema: z.object({}) })
      menu() { return { action: 'result', output: 'Menu: café' }; }
    }\n`,
  'AGENTS.md': 'Agents: café.\n',
  'PANEMATE.md': 'Notes: café.\n',
  'named.txt': 'Named: café.\n',
};

async function expectAllTold(files) {
  const { call, ollama } = await converseExtended({ project: {}, files: inProject(files), answers: ['approve'] });
  await call('menu', {}, 'the menu, and @named.txt');
  const told = ollama.requests.at(-1).messages.map(({ content }) => content);
  const expected = [
    'Rule: say café.',
    '- ship: Ship the café',
    'Agents: café.',
    'Notes: café.',
    'Named: café.',
    'Menu: café',
  ];
  expect(expected.filter((line) => !told.join('\n').split('\n').includes(line))).toEqual([]);
}

const mapFiles = (files, change) => Object.fromEntries(Object.entries(files).map(([name, text]) => change(name, text)));
const inProject = (files) => mapFiles(files, (name, text) => [name.startsWith('.') ? name : `app/${name}`, text]);

describe.for(Object.keys(SAVINGS))('with %s', (saving) => {
  const save = SAVINGS[saving];

  test.for(Object.keys(FILES))('%s', async (name) => {
    const { text, read, result, inUtf16 = result } = FILES[name];
    const at = testHome({ [name]: save(text) });
    expect(await read({ ...at, path: join(at.home, name) })).toEqual(saving.includes('UTF-16') ? inUtf16 : result);
  });

  test('rules, notes, a skill, a tool and a named file', () =>
    expectAllTold(mapFiles(TOLD, (name, text) => [name, save(text)])));

  test('piped input', async () => {
    const { run, ollama } = await commandLine([[{ content: 'Yes.' }]]);
    await run(['ask', 'is it good?'], save('one café\ntwo\n'));
    expect(lastMessage(ollama.requests[0])).toMatch(/\none café\n+two\n/);
  });
});

describe('in another letter case', () => {
  test('the names of notes, rules, skills and tools', () => {
    const names = { 'rules.md': 'RULES.md', 'SKILL.md': 'skill.md', 'menu.ts': 'MENU.TS', 'AGENTS.md': 'Claude.md' };
    const renamed = (path) => path.replace(/[^/]+$/, (name) => names[name] ?? name.toLowerCase());
    return expectAllTold(mapFiles(TOLD, (name, text) => [renamed(name), text]));
  });

  test("the settings' file and values count, and a key is named", () => {
    const settingsOf = (name, text) => loadSettings(testHome({ [`${CONFIG}/${name}`]: text }).env);
    expect(settingsOf('Config.toml', 'rehearse = "OFF"').rehearse).toBe('off');
    expect(() => settingsOf('config.toml', 'OFFLINE = true')).toThrow('Did you mean `offline`?');
    expect(() => settingsOf('config.toml', '[Ollama]\nhost = "a"')).toThrow('Did you mean `ollama`?');
  });
});
