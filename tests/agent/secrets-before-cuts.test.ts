import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lastMessage } from '../support/cli.js';
import { converse as converseWithFewTools } from '../support/conversation.js';
import { calls, proposes, says } from '../support/scripted-ollama.js';

const body = createHash('shake256', { outputLength: 1218 }).update('made up').digest('base64');
const keyLines = body.match(/.{1,64}/g);
const pem = ['BEGIN', 'END'].map((word) => `-----${word} PRIVATE KEY-----\n`).join(`${keyLines.join('\n')}\n`);
const TOKEN = ['ghp', 'q7Lm2Vx9Rt4Bn8Kc1Zd6Hs3Wf5Yj0Pa2Ue7G'].join('_');
const VALUE = 'heron-over-the-weir';
const LONG = keyLines.slice(2, 22).join('').replace(/\W/g, 'x');
const rows = (count) => 'an ordinary row\n'.repeat(count);
const files = {
  'notes.txt': `one\ntwo\n${pem}end\n`,
  'k8s/app.yaml': `env:\n- name: DB_PASSWORD\n  value: ${VALUE}\n`,
  'far.txt': `${rows(4090)}${pem}${rows(10)}`,
  'log.txt': `${rows(2000)}${pem}${rows(3)}`,
  'wide.txt': `${'. '.repeat(900)}${TOKEN} ${'. '.repeat(13)}needle ${'. '.repeat(60)}${TOKEN} ${'. '.repeat(900)}`,
  'long.json': `{"note":"${'. '.repeat(400)}","password":"${LONG.repeat(3)}"}`,
};
const CLOUD = { remote_host: 'https://ollama.com' };
const cloud = {
  flags: { model: 'big:cloud', yes: true },
  models: [{ name: 'big:cloud', listing: CLOUD, show: CLOUD }],
};

async function converse(replies, options) {
  const talk = await converseWithFewTools(replies, options);
  talk.conversation.thread.addTools(['search_files', 'edit_file']);
  return talk;
}

function stored(home) {
  const state = join(home, '.local/state/panemate');
  const paths = readdirSync(state, { recursive: true }).map((name) => join(state, name));
  return paths.flatMap((path) => (statSync(path).isFile() ? readFileSync(path, 'utf8') : [])).join('\n');
}

/** The runs of eight characters of the secrets that the text holds. */
function leaked(text) {
  const runs = [...keyLines, TOKEN, VALUE, LONG].flatMap((secret) =>
    [...secret.matchAll(/(?=(.{8}))/g)].map(([, run]) => run),
  );
  return runs.filter((run) => text.includes(run));
}

describe.each([
  ['a range of lines', calls('read_file', { path: 'notes.txt', start_line: 5, end_line: 28 })],
  ['one line', calls('read_file', { path: 'notes.txt', start_line: 9, end_line: 9 })],
  ["the key's last line", calls('read_file', { path: 'notes.txt', start_line: 29, end_line: 29 })],
  [
    'a line in the next piece of a large file',
    calls('read_file', { path: 'far.txt', start_line: 4100, end_line: 4100 }),
  ],
  ['a search hit', calls('search_files', { pattern: keyLines[7].match(/[A-Za-z]{3}/)[0], path: 'notes.txt' })],
  ["a search hit's excerpt", calls('search_files', { pattern: 'needle' })],
  ['an excerpt from inside a value', calls('search_files', { pattern: LONG.slice(600, 606), path: 'long.json' })],
  [
    'the hint of a failed edit',
    calls('edit_file', { path: 'notes.txt', old_text: `${keyLines[9].slice(40)}!`, new_text: '' }),
  ],
  ['a value below its name', calls('read_file', { path: 'k8s/app.yaml', start_line: 3 })],
  ['a search for that value', calls('search_files', { pattern: 'value:' })],
  ['the line that sed prints', proposes('cd k8s && sed -n 3p app.yaml')],
  ['the line that grep finds', proposes('grep -rn value: k8s')],
  ['a clipped line of output', proposes('cat long.json')],
])('%s', (_, call) => {
  const results = (ollama) => ollama.requests[1].messages.filter(({ role }) => role === 'tool');

  test('holds no part of a secret for a model elsewhere', async () => {
    const { conversation, ollama } = await converse([call, says('Seen.')], { ...cloud, files });
    await conversation.send('go');
    expect(lastMessage(ollama.requests[1])).toContain('REDACTED_');
    expect(leaked(JSON.stringify(results(ollama)))).toEqual([]);
  });

  test('is real for a model here, and is not stored', async () => {
    const { conversation, ollama, home } = await converse([call, says('Seen.')], { files, flags: { yes: true } });
    await conversation.send('go');
    expect(leaked(lastMessage(ollama.requests[1]))).not.toEqual([]);
    const storedResults = stored(home)
      .split('\n')
      .filter((line) => /"role":"tool"|"type":"result"/.test(line));
    expect(storedResults).not.toEqual([]);
    expect(leaked(storedResults.join())).toEqual([]);
  });
});

test('shelved output is masked when it is read later', async () => {
  const replies = [
    proposes('cat log.txt log.txt'),
    calls('read_file', { path: 'output:1', start_line: 2005, end_line: 2005 }),
  ];
  const { conversation, ollama, home } = await converse([...replies, says('Seen.')], { ...cloud, files });
  await conversation.send('go');
  expect(lastMessage(ollama.requests[2])).toMatch(/^REDACTED_\w{8}$/);
  expect(leaked(JSON.stringify(ollama.requests) + stored(home))).toEqual([]);
});

test('the gist of a long request holds no half of a token', async () => {
  const { conversation, home } = await converse([says('Seen.')]);
  await conversation.send(`${'so '.repeat(46)}${TOKEN}`);
  expect(stored(home)).toMatch(/REDACTED_\w{8}…/);
  expect(leaked(stored(home))).toEqual([]);
});

test('a line that was masked alone is put back by an edit', async () => {
  const edits = (request) =>
    calls('edit_file', {
      path: 'notes.txt',
      old_text: lastMessage(request),
      new_text: `${lastMessage(request)}\nhere`,
    });
  const replies = [calls('read_file', { path: 'notes.txt', start_line: 9, end_line: 9 }), edits, says('Done.')];
  const { conversation, home } = await converse(replies, {
    ...cloud,
    files,
    flags: { model: 'big:cloud' },
    answers: ['approve'],
  });
  await conversation.send('go');
  expect(readFileSync(join(home, 'notes.txt'), 'utf8')).toBe(files['notes.txt'].replace(keyLines[5], '$&\nhere'));
});

test.each([
  ['a short', 1000],
  ['a long', 30_000],
])('%s piped input is masked where its clip parts a value from its name', async (_, count) => {
  const input = `${rows(count)}kind: Secret\ndata:\n${'  entry: QUJD\n'.repeat(900)}  last: ${VALUE}\n`;
  const { conversation, ollama, home } = await converse([says('Seen.')], cloud);
  await conversation.send('go', input);
  expect(lastMessage(ollama.requests[0])).toMatch(/last: REDACTED_/);
  expect(leaked(stored(home))).toEqual([]);
});
