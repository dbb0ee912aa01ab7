import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { lastMessage } from '../support/cli.js';
import { converse } from '../support/conversation.js';
import { calls, proposes, says, sendJson } from '../support/scripted-ollama.js';

const TOKEN = ['ghp', 'q7Lm2Vx9Rt4Bn8Kc1Zd6Hs3Wf5Yj0Pa2Ue7G'].join('_');
const OWN_KEY = 'plain-looking-value';
const files = {
  'notes.txt': `use ${TOKEN} here`,
  '.config/panemate/secrets.json': JSON.stringify({ GEMINI_API_KEY: OWN_KEY }),
};
/** A model that a local Ollama runs in its cloud. */
const cloud = {
  files,
  flags: { model: 'big:120b-cloud', yes: true },
  models: [
    {
      name: 'big:120b-cloud',
      listing: { remote_host: 'https://ollama.com' },
      show: { remote_host: 'https://ollama.com' },
    },
  ],
};
const readsNotes = calls('read_file', { path: 'notes.txt' });
const usesPlaceholder = (body) => proposes(`printf %s ${lastMessage(body).split(' ')[1]} > copy`);
const auditOf = (home) =>
  readFileSync(join(home, '.local/state/panemate/audit.jsonl'), 'utf8').trim().split('\n').map(JSON.parse);

test('a model on this machine sees text as it is', async () => {
  const { conversation, ollama } = await converse([readsNotes, says('Seen.')], { files });
  await conversation.send('go');
  expect(lastMessage(ollama.requests[1])).toContain(TOKEN);
  expect(conversation.status.sendsTo).toEqual([]);
});

test('a model elsewhere gets placeholders, which are restored here on a card that asks', async () => {
  const { conversation, ollama, home, cards } = await converse([readsNotes, usesPlaceholder, says('Done.')], {
    ...cloud,
    answers: ['approve'],
  });
  expect(await conversation.send(`my key is ${OWN_KEY}`)).toBe('complete');
  expect(JSON.stringify(ollama.requests)).not.toMatch(new RegExp(`${TOKEN}|${OWN_KEY}`));
  expect(cards()[0].choices).toContain('approve');
  expect(cards()[0].warnings.join()).toMatch(/secret/);
  expect(readFileSync(join(home, 'copy'), 'utf8')).toBe(TOKEN);
  expect(conversation.status.sendsTo).toHaveLength(1);
  expect(auditOf(home).filter(({ type }) => type === 'sent')).toHaveLength(3);
});

const TOLD = 'the password for db1 is tr0ub4dor-x';
function savedIn(home) {
  const folder = join(home, '.local/state/panemate/conversations');
  return readFileSync(join(folder, readdirSync(folder)[0]), 'utf8');
}

test('a password in a request is withheld from a model elsewhere, also where nothing is saved', async () => {
  const unsaved = { '.config/panemate/config.toml': 'save_conversations = false' };
  const { conversation, ollama } = await converse([says('Noted.')], { ...cloud, files: unsaved });
  await conversation.send(TOLD);
  expect(lastMessage(ollama.requests[0])).toMatch(/the password for db1 is REDACTED_\w+$/);
});

test('a request is saved, redacted, while the model is silent', async () => {
  const { conversation, home } = await converse([() => undefined]);
  void conversation.send(TOLD);
  await vi.waitFor(() => expect(savedIn(home)).toContain('the password for db1 is'), { timeout: 20_000 });
  expect(savedIn(home)).not.toContain('tr0ub4dor');
});

test.each([
  ['text', says('Noted.')],
  ['reply_end', (_, response) => sendJson(response, 400, { error: 'refused' })],
])('a request is saved before a surface hears of its %s', async (type, reply) => {
  const { session, home } = await converse([reply]);
  let saved = '';
  session.subscribe(({ event }) => {
    if (event.type === type) saved ||= savedIn(home);
  });
  await session.send({ text: 'what fills this disk?' });
  expect(saved).toContain('what fills this disk?');
});

test('a placeholder from an earlier run is refused', async () => {
  const earlier = await converse([readsNotes, says('Seen.')], cloud);
  await earlier.conversation.send('go');
  const { conversation, of } = await converse([usesPlaceholder(earlier.ollama.requests[1]), says('No.')], cloud);
  await conversation.send('go');
  expect(of('tool_result')[0]).toMatchObject({ status: 'refused', output: expect.stringContaining('no longer known') });
});

test('--yes never approves a command that holds a secret', async () => {
  const { conversation } = await converse([proposes(`echo ${TOKEN}`)], { flags: { yes: true } });
  expect(await conversation.send('go')).toBe('needs_approval');
});

test('what is stored is private and redacted, and the audit log holds each step', async () => {
  const { conversation, home } = await converse([proposes('cat notes.txt'), says(`It is ${TOKEN}.`)], {
    files,
    answers: ['approve'],
  });
  await conversation.send(`my key is ${OWN_KEY}`);
  expect(auditOf(home)).toMatchObject([
    { version: 1, type: 'proposal', command: 'cat notes.txt', risk: 'read', asked: true },
    { type: 'answer', choice: 'approve' },
    { type: 'result', status: 'ok', output: expect.stringContaining('exit code 0') },
  ]);
  const state = join(home, '.local/state/panemate');
  for (const path of [state, ...readdirSync(state, { recursive: true }).map((name) => join(state, name))]) {
    const found = statSync(path);
    expect(found.mode & 0o777).toBe(found.isFile() ? 0o600 : 0o700);
    if (found.isFile()) expect(readFileSync(path, 'utf8')).not.toMatch(new RegExp(`${TOKEN}|${OWN_KEY}`));
  }
});
