import { existsSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BRIDGE_TEXT } from '../../src/models/hosted/history.js';
import { reference } from '../mcp/servers.js';
import { commandLine } from '../support/cli.js';
import { converse } from '../support/conversation.js';
import { shellWithCopilot } from '../support/copilot.js';
import { writeFiles } from '../support/home.js';
import { missing } from '../support/programs.js';
import { calls, proposes, says } from '../support/scripted-ollama.js';
import { scriptedOpenAi } from '../support/scripted-openai.js';
import { enterCommand } from '../support/shells.js';
import { DUCKDUCKGO, settingsFor, site } from '../web/services.js';
import { installReleaseHome } from './home.js';

const STATE = '.local/state/panemate';
const [IN_PANE, PIPED] = ['48f90d0b', 'd0c7fb15'];
const SERVER_VARIABLES = { NODE: reference.command, SERVER: reference.args[0] };
const recordsIn = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const offeredIn = (request) => request.tools.map((tool) => tool.function.name);

async function upgraded(replies, { replacements, ...options } = {}) {
  const line = await commandLine(replies, options);
  const files = installReleaseHome(line.home, { 'http://127.0.0.1:11434': line.ollama.url, ...replacements });
  return { ...line, files };
}

test('the model that set-up chose is used, with the window that was saved for it', async () => {
  const models = ['other:3b', 'scripted:1b'].map((name) => ({ name, contextLength: 131_072 }));
  const { run, ollama } = await upgraded([says('Hello.')], { models });
  expect((await run(['ask', 'hello'])).status).toBe(0);
  expect(ollama.requests).toMatchObject([{ model: 'scripted:1b', options: { num_ctx: 6144 } }]);
});

test('the reading speed is that of the last run', async () => {
  const { conversation, home } = await converse([says('Hello.')]);
  installReleaseHome(home);
  await conversation.send('hello');
  expect(conversation.thread.budget.readingSpeed).toBe(4);
});

test('the keys work, and outlast the saving of another', async () => {
  const { url } = await scriptedOpenAi([says('Hello.')]);
  const { run } = await upgraded([], { env: { OPENAI_BASE_URL: url } });
  expect((await run(['connect', 'nvidia'], 'made-up-key-9Jd4Wq7Fs1Bn\n')).status).toBe(0);
  expect(await run(['ask', '--provider', 'openai', 'hello'])).toMatchObject({ status: 0, stdout: 'Hello.\n' });
  const ready = JSON.parse((await run(['models', '--json'])).stdout).filter(({ ready }) => ready);
  expect(ready.map(({ provider }) => provider)).toEqual(['ollama', 'openai', 'mistral', 'nvidia']);
});

test('conversations are listed, shown whole, and go on where they stood', async () => {
  const { run, ollama, files } = await upgraded([says('Still here.')]);
  const lines = recordsIn(files[`${STATE}/conversations/${IN_PANE}.jsonl`]);
  const [listed, shown] = await Promise.all([run(['chats']), run(['chats', 'show', IN_PANE])]);
  for (const id of [IN_PANE, PIPED]) expect(listed.stdout).toContain(id);
  for (const { request, message } of lines.filter(({ type }) => type === 'entry')) {
    if (message.role !== 'tool') expect(shown.stdout).toContain(request ?? message.content);
  }

  expect((await run(['ask', '--resume', IN_PANE, 'and now?'])).status).toBe(0);
  const compacted = lines.findIndex(({ type }) => type === 'compaction');
  const kept = [...lines[compacted].entries, ...lines.slice(compacted + 1)].map(({ message }) => message.content);
  const [request] = ollama.requests;
  const sent = request.messages.slice(1, -1).map(({ content }) => content);
  expect(sent.filter((content) => content !== BRIDGE_TEXT)).toEqual(kept);
  expect(kept.join()).toContain('Done: the search. Left: the notes.');
  expect(offeredIn(request)).toEqual(expect.arrayContaining(['web_search', 'write_file', 'scratchpad', 'remember']));
});

test.each(['audit.jsonl', 'audit.1.jsonl'])(
  'the records of %s stay, until their conversation is deleted',
  async (name) => {
    const { run, home, files } = await upgraded([proposes('echo later'), says('Done.')]);
    const folder = join(home, STATE);
    renameSync(join(folder, 'audit.jsonl'), join(folder, name));
    const logs = () => readdirSync(folder, { recursive: true }).filter((file) => /^audit.*\.jsonl$/.test(file));
    const records = () => logs().flatMap((file) => recordsIn(readFileSync(join(folder, file), 'utf8')));
    const old = recordsIn(files[`${STATE}/audit.jsonl`]);

    await run(['ask', '--yes', 'go']);
    expect(records()).toEqual(expect.arrayContaining(old));
    const stamp = { version: 1, time: expect.any(String), conversation: expect.any(String) };
    const proposal = { type: 'proposal', kind: 'command', command: 'echo later', risk: 'read', asked: false };
    expect(records()).toContainEqual(expect.objectContaining({ ...stamp, cwd: home, ...proposal }));

    await run(['chats', 'delete', IN_PANE]);
    expect(records().filter(({ conversation }) => conversation === IN_PANE)).toEqual([]);
    expect(records()).toEqual(expect.arrayContaining(old.filter(({ conversation }) => conversation !== IN_PANE)));
  },
);

test('a destination that was allowed for good needs no card, and the search starts by the route that worked', async () => {
  const service = await site(DUCKDUCKGO);
  const replacements = { 'duckduckgo.com': service.host, 1798601894987: String(Date.now()) };
  const { ask, home } = await upgraded([calls('web_search', { query: 'tmux' }), says('Done.')], { replacements });
  writeFiles(home, settingsFor(service.url));
  expect((await ask(['--tools', 'web_search', 'go'])).of('tool_result')).toMatchObject([{ status: 'ok' }]);
  expect(service.paths()).toEqual(['/lite']);
});

test("MCP tools stay enabled, a project's servers trusted, and the guide's tool loads", async () => {
  const replies = [calls('site__get-sum', { a: 2, b: 3 }), calls('free_port', { port: 22, stop: true }), says('Done.')];
  const { ask, ollama, home } = await upgraded(replies, { env: SERVER_VARIABLES });
  writeFiles(home, { '.config/panemate/config.toml': 'mcp.allow = ["site__get-sum"]' });
  const { of } = await ask(['use demo, site and free_port']);
  expect(offeredIn(ollama.requests[0])).toEqual(expect.arrayContaining(['demo__echo', 'site__get-sum', 'free_port']));
  expect(of('tool_result')).toMatchObject([
    { status: 'ok', output: expect.stringContaining('is 5') },
    { status: 'error', output: expect.stringContaining('Port 22 is ssh') },
  ]);
});

test.skipIf(missing('tmux'))('facts and learnt fixes are listed, and used', async () => {
  const { shell, open, home, ollama } = await shellWithCopilot('bash', [says('On db2.')], { columns: 240 });
  installReleaseHome(home);
  await enterCommand(shell, 'sh build.sh');
  await enterCommand(shell, 'fix --print');
  expect(shell.history()).toContain('\ntouch settings.ini && sh build.sh\n');

  const pane = await open();
  pane.enter('/memory');
  await pane.waitFor(/db2\.internal, port 5433\..*Zoë reviews the billing code\..*f284d3b.*sh build\.sh/s);
  pane.enter('where is the staging database?');
  await pane.waitFor('On db2.');
  expect(JSON.stringify(ollama.requests)).toContain('db2.internal, port 5433');
});

test("set-up's lines are replaced, not doubled, and uninstall leaves each file as it was", async () => {
  const { run, home } = await upgraded([], { env: { SHELL: '/bin/zsh' } });
  const read = (name) => readFileSync(join(home, name), 'utf8');
  await run(['setup', '--yes', '--no-model', '--no-tmux']);
  expect(read('.zshrc').match(/added by panemate/g)).toHaveLength(1);
  expect(read('.zshrc')).not.toContain('/opt/panemate/');

  await run(['uninstall', '--yes']);
  expect([read('.zshrc'), read('.tmux.conf')]).toEqual(['alias l=ls', 'set -g mouse on\n']);
  expect(existsSync(join(home, '.config/fish/config.fish'))).toBe(false);
});
