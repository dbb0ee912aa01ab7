import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { commandLine, lastMessage } from '../support/cli.js';
import { converse } from '../support/conversation.js';
import { shellWithCopilot } from '../support/copilot.js';
import { missing } from '../support/programs.js';
import { scriptedGemini } from '../support/scripted-gemini.js';
import { calls, proposes, says } from '../support/scripted-ollama.js';
import { fails } from '../support/scripted-service.js';
import { enterCommand } from '../support/shells.js';

const escalates = calls('above_my_paygrade', { question: 'Why does it fail?' });
const briefIn = (gemini) => gemini.requests[0].contents[0].parts[0].text;
const toolsIn = (request) => request.tools.map((tool) => tool.function.name);
const SECRET_FILES = { 'app.log': 'DB_PASSWORD=hunter2hunter2\nconnection refused\n' };

test.each([
  ['a key', { GEMINI_API_KEY: 'some-key-123456' }, '', true],
  ['no key', {}, '', false],
  ['a key, but offline', { GEMINI_API_KEY: 'some-key-123456' }, 'offline = true', false],
])('with %s, whether the tool is offered', async (_, env, config, isOffered) => {
  const files = { '.config/panemate/config.toml': config };
  const { conversation, ollama } = await converse([says('Hello.')], { env, files });
  await conversation.send('hi');
  expect(toolsIn(ollama.requests[0]).includes('above_my_paygrade')).toBe(isOffered);
  const { messages, tools } = ollama.requests[0];
  expect(Buffer.byteLength(messages[0].content + JSON.stringify(tools))).toBeLessThanOrEqual(2800);
});

test('the card shows the very brief that then leaves, and the answer becomes a card', async () => {
  const gemini = await scriptedGemini([says('Start it:\n```sh\ntouch started\n```\n')]);
  const sentAtCard = [];
  const approve = () => sentAtCard.push(gemini.hits.length) && 'approve';
  const { conversation, cards, of, ollama, home } = await converse(
    [proposes('cat app.log; exit 7'), escalates, says('Fixed.')],
    {
      env: gemini.env,
      files: SECRET_FILES,
      answers: [approve, approve, approve],
    },
  );
  expect(await conversation.send('start the app')).toBe('complete');

  const [, { proposal, notes, choices }, suggested] = cards();
  expect(sentAtCard).toEqual([0, 0, 1]);
  expect(briefIn(gemini)).toBe(proposal.text);
  expect(proposal.text).toMatch(
    /start the app[\s\S]*folder[\s\S]*exit code 7[\s\S]*connection refused[\s\S]*Why does it fail\?$/,
  );
  expect(JSON.stringify(gemini.requests)).not.toContain('hunter2');
  expect(notes).toEqual(['1 secret withheld']);
  expect(choices).toEqual(['approve', 'edit', 'decline']);
  expect(of('reply_from')).toHaveLength(1);
  expect(suggested.proposal.command).toBe('touch started');
  expect(existsSync(join(home, 'started'))).toBe(true);
  expect(JSON.stringify(ollama.requests[2].messages)).toContain('Start it:');

  const audit = readFileSync(join(home, '.local/state/panemate/audit.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map(JSON.parse);
  expect(audit.filter(({ type }) => type === 'sent').map(({ text }) => text)).toEqual([proposal.text]);
});

test('an edited brief is redacted again and shown again; a declined one goes nowhere', async () => {
  const gemini = await scriptedGemini([says('Try again later.')]);
  const answers = ['decline', { choice: 'edit', text: 'Only this: API_TOKEN=abcdef123456' }, 'approve'];
  const { conversation } = await converse([escalates, escalates, says('Right.')], { env: gemini.env, answers });
  expect(await conversation.send('go')).toBe('declined');
  expect(gemini.hits).toEqual([]);
  await conversation.send('ask after all');
  expect(briefIn(gemini)).toMatch(/^Only this: API_TOKEN=REDACTED_\w+$/);
});

test('a fault of the cloud is a tool error, and the local model carries on', async () => {
  const gemini = await scriptedGemini([fails(400, 'Bad things.')]);
  const { conversation, of } = await converse([escalates, says('Alone then.')], {
    env: gemini.env,
    flags: { online: true },
  });
  expect(await conversation.send('go')).toBe('complete');
  expect(of('tool_result')).toMatchObject([{ status: 'error', output: expect.stringContaining('Bad things') }]);
});

test('it is suggested once, after repeated failures', async () => {
  const replies = [proposes('false'), proposes('exit 2'), proposes('exit 3'), says('No luck.')];
  const { conversation, of } = await converse(replies, {
    env: { GEMINI_API_KEY: 'some-key-123456' },
    flags: { yes: true },
  });
  await conversation.send('go');
  expect(of('notice').filter(({ message }) => message.includes('/escalate'))).toHaveLength(1);
});

describe('in ask', () => {
  test('--yes does not send', async () => {
    const gemini = await scriptedGemini([]);
    const { ask } = await commandLine([escalates], { env: gemini.env });
    expect((await ask(['--yes', 'go'])).status).toBe(3);
    expect(gemini.hits).toEqual([]);
  });

  test('--online sends the piped input, and a command that nobody can confirm is passed over', async () => {
    const gemini = await scriptedGemini([says('```sh\ntouch unasked\n```')]);
    const { ask, home } = await commandLine([escalates, says('Told you.')], { env: gemini.env });
    const { status } = await ask(['--online', '--yes', 'what broke'], SECRET_FILES['app.log']);
    expect(status).toBe(0);
    expect(briefIn(gemini)).toMatch(/DB_PASSWORD=REDACTED_\w+\nconnection refused/);
    expect(existsSync(join(home, 'unasked'))).toBe(false);
  });

  test('named by --tools with no key, it is an error that names the cure', async () => {
    const { ask, ollama } = await commandLine([escalates, says('Right.')]);
    await ask(['--online', '--tools', 'above_my_paygrade', 'go']);
    expect(lastMessage(ollama.requests[1])).toContain('GEMINI_API_KEY');
  });
});

test.skipIf(missing('tmux'))('/escalate in the pane asks first, and marks the answer as the cloud’s', async () => {
  const gemini = await scriptedGemini([says('The file is missing.')]);
  const { shell, open } = await shellWithCopilot('bash', [says('So create it.')], { env: gemini.env, columns: 200 });
  await enterCommand(shell, 'cat absent.txt');
  const copilot = await open();
  copilot.enter('/escalate');
  await copilot.waitFor('[y] send');
  expect(gemini.hits).toEqual([]);
  await copilot.answer('y');
  await copilot.waitFor(/cloud · gemini[\s\S]*The file is missing[\s\S]*120[\s\S]*So create it/);
  expect(briefIn(gemini)).toContain('No such file');
});
