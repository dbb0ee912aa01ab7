import '../../src/library.js';
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { stringify } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { buildProgram } from '../../src/cli/program.js';
import { loadSettings } from '../../src/config/settings.js';
import { rowsOf } from '../../src/models/overview.js';
import { definedTools, specOf } from '../../src/registry/registry.js';
import { commandLine } from '../support/cli.js';
import { shellWithCopilot } from '../support/copilot.js';
import { scratchFolder, testHome } from '../support/home.js';
import { serve } from '../support/loopback.js';
import { missing, ROOT } from '../support/programs.js';
import { calls, proposes, says } from '../support/scripted-ollama.js';
import { enterCommand } from '../support/shells.js';
import { CHOICES, COMMANDS, PROVIDERS, SETTING_VARIABLES, SETTINGS, SLASH_COMMANDS, TOOLS } from './promised.js';

const TEXT = expect.any(String);
const including = (items) => expect.arrayContaining(items);
const wordsOf = (text) => text.split(' ').filter(Boolean);

function settingsOf(toml, variables) {
  const { env } = testHome({ '.config/panemate/config.toml': toml });
  return loadSettings({ ...env, OLLAMA_HOST: undefined, ...variables });
}

describe('the command line', () => {
  const commandNamed = (name) => buildProgram(() => {}, name).commands.find((command) => command.name() === name);

  test.each(Object.entries(COMMANDS))('%s keeps its flags', (name, flags) => {
    const command = commandNamed(name);
    expect(command).toBeDefined();
    for (const flag of wordsOf(flags)) {
      const [long, choices] = flag.split('=');
      const option = command.options.find((other) => other.long === long);
      expect(option, long).toBeDefined();
      expect(choices === undefined ? !option.required : option.required || option.optional, flag).toBe(true);
      if (choices && option.argChoices) expect(option.argChoices).toEqual(including(choices.split('|')));
    }
  });

  test.each([
    ['chats', ['list', 'search', 'show', 'delete']],
    ['init', ['bash', 'zsh', 'fish', 'tmux']],
  ])('%s keeps its words', (name, words) => {
    expect(commandNamed(name).registeredArguments[0].argChoices).toEqual(including(words));
  });

  test('the answer is on stdout, and the status tells a failure from wrong usage', async () => {
    const { run } = await commandLine([says('Monday.'), proposes('ls -S')]);
    expect(await run(['ask', 'which day is it?'])).toMatchObject({ status: 0, stdout: 'Monday.\n' });
    expect(await run(['cmd', 'files by size'])).toMatchObject({ status: 0, stdout: 'ls -S\n' });
    expect((await run(['chats', 'search', 'absent'])).status).toBe(1);
    expect((await run(['ask', '--absent'])).status).toBe(2);
  });

  test('check, models and doctor keep their JSON', async () => {
    const { run } = await commandLine([], { files: { 'site/notes.txt': 'a' } });
    const json = async (...args) => JSON.parse((await run(args)).stdout);
    const [read, change, danger, models, doctor] = await Promise.all([
      ...['ls', 'rm site/notes.txt', 'git reset --hard'].map((line) => json('check', '--json', '--', line)),
      json('models', '--json'),
      json('doctor', '--json'),
    ]);
    expect(read).toMatchObject({ risk: 'read', reasons: expect.any(Array) });
    expect(change).toMatchObject({
      risk: 'change',
      reasons: including([TEXT]),
      preview: including([TEXT]),
      undo: { possible: true, note: TEXT },
    });
    expect(danger.risk).toBe('danger');
    expect(models[0]).toMatchObject({ provider: 'ollama', model: 'scripted:1b', ready: true, note: TEXT });
    expect(models.find(({ provider }) => provider === 'gemini')).toMatchObject({ destination: TEXT, ready: false });
    expect(doctor.ok).toEqual(expect.any(Boolean));
    for (const check of doctor.checks) {
      expect(check).toMatchObject({
        name: TEXT,
        status: expect.stringMatching(/^(?:ok|warning|failed)$/),
        detail: TEXT,
      });
      if (check.status !== 'ok') expect(check.cure).toEqual(TEXT);
    }
  });
});

describe('ask --json', () => {
  test('an approved command and an edit', async () => {
    const replies = [
      [{ thinking: 'Hm.' }, ...proposes('echo hello')],
      proposes('false'),
      calls('write_file', { path: 'notes.txt', content: 'a\n' }),
      says('Done.'),
    ];
    const { ask } = await commandLine(replies);
    const { status, events, of } = await ask(['--yes', '--tools', 'run_command,write_file', 'go']);
    const [{ call_id }] = of('tool_call');
    const [proposal, , edit] = of('proposal');
    expect(of('thinking')).toMatchObject([{ text: 'Hm.' }]);
    expect(of('tool_call')[0]).toMatchObject({ call_id: TEXT, name: 'run_command', args: { command: 'echo hello' } });
    expect(proposal).toMatchObject({ id: TEXT, call_id, kind: 'command', command: 'echo hello', risk: 'read' });
    expect(edit).toMatchObject({ kind: 'edit', risk: 'change' });
    expect(of('answer')[0]).toMatchObject({ id: proposal.id, choice: 'approve' });
    expect(of('tool_result')).toMatchObject([
      { call_id, name: 'run_command', status: 'ok', output: expect.stringContaining('hello') },
      { status: 'error' },
      { name: 'write_file', status: 'ok' },
    ]);
    expect(
      of('text')
        .map(({ text }) => text)
        .join(''),
    ).toBe('Done.');
    expect([status, events.at(-1)]).toMatchObject([0, { type: 'done', reason: 'complete' }]);
  });

  test('a card that nobody can answer', async () => {
    const { status, events, of } = await (await commandLine([proposes('touch made')])).ask(['go']);
    expect(of('answer')).toMatchObject([{ choice: 'unanswered' }]);
    expect([status, events.at(-1)]).toMatchObject([3, { type: 'done', reason: 'needs_approval' }]);
  });

  test('a refusal, a retry and an error', async () => {
    const { ask } = await commandLine([proposes('touch made'), calls('absent_tool', {})]);
    const { status, events, of } = await ask(['--mode', 'plan', 'go']);
    expect(of('tool_result')[0].status).toBe('refused');
    expect([of('notice')[0], of('error')[0]]).toMatchObject([{ message: TEXT }, { message: TEXT }]);
    expect([status, events.at(-1)]).toMatchObject([1, { type: 'done', reason: 'error' }]);
  });

  test('an interruption', async () => {
    const { start, ollama } = await commandLine([() => new Promise(() => {})]);
    const { child, ended } = start(['ask', '--json', 'go']);
    await expect.poll(() => ollama.requests).toHaveLength(1);
    child.kill('SIGINT');
    const { status, stdout } = await ended;
    const last = JSON.parse(stdout.trim().split('\n').at(-1));
    expect([status, last]).toMatchObject([130, { type: 'done', reason: 'interrupted' }]);
  });
});

describe('settings and variables', () => {
  test('every key is taken', () => {
    expect(settingsOf(stringify(SETTINGS))).toMatchObject(SETTINGS);
  });

  test.each(Object.entries(CHOICES))('%s keeps its choices', (key, values) => {
    for (const value of values) {
      const toml = `${key} = "${value}"\nproviders.team.url = "https://llm.example.com"`;
      expect(settingsOf(toml)).toHaveProperty(key, value);
    }
  });

  test.each(SETTING_VARIABLES)('%s overrides %s', (variable, key, value) => {
    expect(settingsOf(stringify(SETTINGS), { [variable]: value })).toHaveProperty(key, value);
  });

  async function keySentTo(provider, variablesFor, tomlFor = () => '') {
    const headers = [];
    const { url } = await serve((request, response) => {
      headers.push(...Object.values(request.headers));
      response.writeHead(401).end('{}');
    });
    const environment = { ...testHome({ '.config/panemate/config.toml': tomlFor(url) }).env, ...variablesFor(url) };
    const surroundings = { settings: loadSettings(environment), environment };
    await rowsOf(provider, surroundings, new AbortController().signal).catch(() => {});
    return headers.join();
  }

  test.each(PROVIDERS)('%s takes %s and %s', async (provider, key, urlVariable) => {
    expect(await keySentTo(provider, (url) => ({ [key]: 'made-up-key', [urlVariable]: url }))).toContain('made-up-key');
  });

  test('a server of your own takes PANEMATE_NAME_KEY', async () => {
    const variables = () => ({ PANEMATE_TEAM_KEY: 'made-up-key' });
    expect(await keySentTo('team', variables, (url) => `providers.team.url = "${url}"`)).toContain('made-up-key');
  });

  test('the XDG variables move the folders', async () => {
    const config = scratchFolder({ 'panemate/rules.md': 'Answer in German.' });
    const state = scratchFolder();
    const { run, ollama } = await commandLine([says('Ja.')], {
      env: { XDG_CONFIG_HOME: config, XDG_STATE_HOME: state },
    });
    await run(['ask', 'well?']);
    expect(JSON.stringify(ollama.requests)).toContain('Answer in German.');
    expect(readdirSync(join(state, 'panemate/conversations'))).toHaveLength(1);
  });
});

test.skipIf(missing('tmux'))(
  'the shell keeps `ai`, `fix` and the variables of its keys, and the pane its commands',
  async () => {
    const rc = "PANEMATE_CMD_KEY='alt-o'; PANEMATE_EXPLAIN_KEY='alt-j'";
    const { shell, open } = await shellWithCopilot('bash', [], { rc, columns: 400, rows: 100 });
    await enterCommand(shell, 'type -t ai fix; bind -X; bind -s');
    expect(shell.history()).toMatch(/^function\nfunction$/m);
    for (const key of ['"\\eo"', '"\\ej"']) expect(shell.history()).toContain(key);

    const pane = await open();
    pane.enter('/help');
    await pane.waitFor('/quit');
    for (const [name, ...words] of SLASH_COMMANDS.map(wordsOf)) {
      const [row = ''] = new RegExp(`^ +/${name} .*`, 'm').exec(pane.history()) ?? [];
      for (const word of [name, ...words]) expect(row).toContain(word);
    }
  },
);

test.each(TOOLS)('the tool $name keeps its arguments, and needs no more', ({ name, args, group }) => {
  const tool = definedTools().find((other) => other.name === name);
  const { properties, required = [] } = specOf(tool).parameters;
  expect(Object.keys(properties)).toEqual(including(wordsOf(args.replaceAll('?', ''))));
  expect(wordsOf(args)).toEqual(including(required));
  if (group) expect(tool.group).toBe(group);
});

describe('the package', () => {
  function installedIn(files) {
    const { home, env } = testHome({ 'package.json': '{"type": "module"}', ...files });
    mkdirSync(join(home, 'node_modules'));
    symlinkSync(ROOT, join(home, 'node_modules/panemate'));
    symlinkSync(join(ROOT, 'node_modules/zod'), join(home, 'node_modules/zod'));
    return (...args) =>
      execa(process.execPath, args, { cwd: home, env: { ...env, GEMINI_API_KEY: 'k' }, extendEnv: false });
  }

  test('keeps its exports', async () => {
    const script = `
      import { getToolHandler, loadSecrets, parseOllamaStream, processOllamaChunk, tool } from 'panemate';
      import { injectChunks } from 'panemate/testing';
      const line = '{"message":{"content":"Hi."},"done":true}\\n';
      const call = { tool_calls: [{ function: { name: 'read_file', arguments: { path: 'a' } } }] };
      console.log(JSON.stringify({
        tool: typeof tool,
        handled: await getToolHandler('run_command')({ command: 'ls' }, {}, false),
        secrets: loadSecrets(),
        parsed: await parseOllamaStream(new Response(line), { tools: [] }),
        state: processOllamaChunk(line, {}),
        injected: injectChunks([{ content: 'Hi.' }, call]),
      }));`;
    const { stdout } = await installedIn({ 'use.js': script })('use.js');
    expect(JSON.parse(stdout)).toMatchObject({
      tool: 'function',
      handled: { action: 'propose', proposal: { kind: 'command', command: 'ls' } },
      secrets: { GEMINI_API_KEY: 'k' },
      parsed: { fullResponse: 'Hi.', toolCalls: [], errors: [] },
      state: { fullResponse: 'Hi.' },
      injected: { fullResponse: 'Hi.', toolCalls: [{ name: 'read_file', args: { path: 'a' } }], errors: [] },
    });
  });

  test("keeps the types of a tool's options, results, proposals and context", async () => {
    const source = `
      import { type ToolContext, type ToolResult, tool } from 'panemate';
      import * as z from 'zod';
      const schema = z.object({ path: z.string() });
      export const results: ToolResult[] = [
        { action: 'result', output: 'a' },
        { action: 'error', message: 'a' },
        { action: 'add_tools', selected: ['web'], message: 'a' },
        { action: 'propose', proposal: 'a' },
        { action: 'propose', proposal: { kind: 'command', command: 'a', reason: 'b' } },
        { action: 'propose', proposal: { kind: 'edit', path: 'a', before: 'b', after: 'c' } },
        { action: 'propose', proposal: { kind: 'send', destination: 'a', text: 'b' } },
        { action: 'propose', proposal: { kind: 'other', summary: 'a', risk: 'danger' } },
      ];
      export class Own {
        @tool({ name: 'own', description: 'a', schema, group: 'b', readOnly: true, step: ({ path }) => path })
        async run({ path }: z.output<typeof schema>, context: ToolContext, execute: boolean): Promise<ToolResult> {
          context.signal.throwIfAborted();
          if (!execute) return context.readFile(context.cwd + path, { startLine: 1, endLine: 2 });
          return context.approved?.kind === 'edit' ? context.writeApproved() : context.runApproved();
        }
      }`;
    const types = ['--types', 'node', '--typeRoots', join(ROOT, 'node_modules/@types')];
    const options = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', ...types];
    const run = installedIn({ 'own.ts': source });
    expect((await run(join(ROOT, 'node_modules/typescript/bin/tsc'), ...options, 'own.ts')).stdout).toBe('');
  });
});
