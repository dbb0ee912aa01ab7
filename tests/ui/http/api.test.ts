import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { LIMITS } from '../../../src/ui/http/limits.js';
import { lastMessage, startPanemate } from '../../support/cli.js';
import { chatLine, proposes, says } from '../../support/scripted-ollama.js';
import { clientOf, served, TOKEN } from '../../support/served.js';

const refusal = ({ status, body }) => [status, body.field];

test('a request is carried out through its card, with the events of ask --json, and replayed', async () => {
  const command = 'echo "[$PANEMATE_SERVE_TOKEN]" > made';
  const { session, call, listen, cwd } = await served([proposes('touch other'), says('Made\nit.')]);
  const { id, path, post, next, events, ids } = await session();
  expect((await post('messages', { text: 'go' })).status).toBe(200);
  const first = await next('proposal');
  expect(first).toEqual({
    type: 'proposal',
    id: first.id,
    call_id: expect.any(String),
    kind: 'command',
    command: 'touch other',
    risk: 'change',
  });
  expect((await call('GET', '/sessions')).body).toMatchObject([{ id, title: 'go', state: 'asking' }]);
  expect(refusal(await post('answers', { card: first.id, choice: 'scratch' }))).toEqual([400, 'choice']);
  expect(refusal(await post('answers', { card: first.id, choice: 'approve', text: command }))).toEqual([400, 'text']);
  await post('answers', { card: first.id, choice: 'edit', text: command });
  const answer = { card: (await next('proposal')).id, choice: 'approve', confirm: 'yes' };
  const both = await Promise.all([post('answers', answer), post('answers', answer)]);
  expect(both.map(({ status }) => status).sort()).toEqual([200, 409]);
  expect(await next('done')).toEqual({ type: 'done', reason: 'complete' });
  expect([readFileSync(`${cwd}/made`, 'utf8'), existsSync(`${cwd}/other`)]).toEqual(['[]\n', false]);
  expect([...new Set(events.map(({ type }) => type))]).toEqual([
    'tool_call',
    'proposal',
    'answer',
    'tool_result',
    'text',
    'done',
  ]);

  for (const [header, from] of [
    [{}, 0],
    [{ 'last-event-id': ids[2] }, 3],
  ]) {
    const again = await listen(`${path}/events`, header);
    await again.next('done');
    expect([again.events, again.ids]).toEqual([events.slice(from), ids.slice(from)]);
  }
});

test('danger needs its yes, and stop withdraws a card or ends a reply', async () => {
  const endless = (_, response) => void response.write(chatLine({ content: 'And so it goes on, ' }));
  const replies = [proposes('rm -rf ~/precious'), endless, proposes('rm -rf ~/precious'), says('Gone.')];
  const { session, home } = await served(replies, { files: { 'precious/a': 'a' } });
  const { post, next } = await session();
  await post('messages', { text: 'go' });
  const { id: card, risk } = await next('proposal');
  for (const confirm of [undefined, 'y'])
    expect([risk, ...refusal(await post('answers', { card, choice: 'approve', confirm }))]).toEqual([
      'danger',
      400,
      'confirm',
    ]);
  await post('stop');
  expect([(await next('answer')).choice, (await next('done')).reason]).toEqual(['withdrawn', 'interrupted']);
  expect((await post('answers', { card, choice: 'approve', confirm: 'yes' })).status).toBe(409);

  await post('messages', { text: 'talk' });
  await next('text');
  await post('stop');
  expect([(await next('done')).reason, existsSync(`${home}/precious`)]).toEqual(['interrupted', true]);
  await post('messages', { text: 'go on' });
  await post('answers', { card: (await next('proposal')).id, choice: 'approve', confirm: 'yes' });
  await next('done');
  expect(existsSync(`${home}/precious`)).toBe(false);
});

test('every route wants the token, this Host and this Origin, and a bad request names its field', async () => {
  const { call, session, port, url, env, cwd } = await served();
  const { id, path, post } = await session();
  const document = (await call('GET', '/openapi.json')).body;
  expect(
    document.paths['/api/sessions/{id}/answers'].post.requestBody.content['application/json'].schema.required,
  ).toEqual(['card', 'choice']);
  const wrong = [
    [{ authorization: '' }, 401, 'Authorization'],
    [{ authorization: `Bearer ${TOKEN}x`, cookie: `token=${TOKEN}` }, 401, 'Authorization'],
    [{ host: `example.test:${port}` }, 403, 'Host'],
    [{ origin: `http://127.0.0.1:${port - 1}` }, 403, 'Origin'],
    [{ host: `127.0.0.1:${port}.example.test` }, 403, 'Host'],
    [{ origin: 'null' }, 403, 'Origin'],
  ];
  for (const [template, methods] of Object.entries(document.paths)) {
    for (const method of Object.keys(methods)) {
      for (const [headers, ...expected] of wrong)
        expect(refusal(await call(method, template.slice(4).replace(/{\w+}/g, id), undefined, headers))).toEqual(
          expected,
        );
    }
  }
  const { status, headers } = await call('GET', '/sessions', undefined, { origin: url });
  expect([status, headers['set-cookie'], headers['referrer-policy']]).toEqual([200, undefined, 'no-referrer']);
  expect(headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self';/);

  const binary = { name: 'a.png', data: Buffer.from([137, 80, 78, 71, 0, 0, 0, 13, 255, 0, 1]).toString('base64') };
  const large = { name: 'a.log', data: Buffer.alloc(LIMITS.fileBytes + 1, 'a').toString('base64') };
  for (const [tail, body, ...expected] of [
    ['messages', '{"text":', 400, 'body'],
    ['messages', '[]', 400, 'body'],
    ['messages', {}, 400, 'text'],
    ['messages', { text: 5 }, 400, 'text'],
    ['messages', { text: ' \n' }, 400, 'text'],
    ['messages', { text: 'a'.repeat(LIMITS.textCharacters + 1) }, 400, 'text'],
    ['messages', { text: 'a', fiels: [] }, 400, 'fiels'],
    ['messages', { text: 'a', files: [binary] }, 400, 'files'],
    ['messages', { text: 'a', files: [large] }, 413, 'files'],
    ['answers', { choice: 'approve' }, 400, 'card'],
    ['answers', { card: 'a', choice: 'maybe' }, 400, 'choice'],
    ['answers', { card: 'a', choice: 'approve' }, 409, 'card'],
    ['commands', { name: 'nothing' }, 400, 'name'],
  ])
    expect(refusal(await post(tail, body))).toEqual(expected);
  for (const framing of [{ 'transfer-encoding': 'chunked' }, { 'content-length': 1e12, connection: 'keep-alive' }]) {
    const body = framing.connection ? '' : 'a'.repeat(LIMITS.bodyBytes + 1);
    expect(refusal(await call('POST', `${path}/messages`, body, framing))).toEqual([413, 'body']);
  }
  expect(refusal(await call('POST', '/sessions/none/stop'))).toEqual([404, 'id']);
  expect(refusal(await call('POST', '/sessions', { resume: '../none' }))).toEqual([404, 'resume']);
  for (const field of ['cwd', 'provider', 'profile'])
    expect(refusal(await call('POST', '/sessions', { [field]: 'none' }))).toEqual([400, field]);
  expect((await call('POST', '/sessions', { provider: 'ollama', profile: 'default' })).status).toBe(200);
  expect((await call('PUT', '/sessions')).headers.allow).toBe('GET, POST');
  for (const last of ['x', '9999'])
    expect(refusal(await call('GET', `${path}/events`, undefined, { 'last-event-id': last }))).toEqual([
      400,
      'Last-Event-ID',
    ]);

  const taken = await startPanemate(['serve', '--port', port], { env, cwd }).ended;
  expect([taken.status, taken.stderr]).toEqual([1, expect.stringContaining(`Port ${port} is in use`)]);
});

test('past a limit it refuses, until there is room again, and it ends with requests still waiting', async () => {
  const { call, listen, session, stop } = await served([() => {}, () => {}]);
  const { path, post, response } = await session();
  const many = (count, make) => Promise.all(Array.from({ length: count }, make));
  const opened = await many(LIMITS.sessions, () => call('POST', '/sessions'));
  expect(opened.filter(({ status }) => status === 429)).toHaveLength(1);
  await call('DELETE', `/sessions/${opened.find(({ status }) => status === 200).body.id}`);
  expect((await call('POST', '/sessions')).status).toBe(200);

  await many(LIMITS.streams - 1, () => listen(`${path}/events`));
  expect((await call('GET', `${path}/events`)).status).toBe(429);
  response.destroy();
  await expect.poll(async () => (await listen(`${path}/events`)).response.statusCode).toBe(200);

  const sent = await many(LIMITS.pending + 2, () => post('messages', { text: 'go' }));
  expect(sent.map(({ status }) => status)).toContain(429);
  expect((await stop()).status).toBe(0);
});

test('a client that does not read holds no other up, and later misses nothing', async () => {
  const thoughts = Array.from({ length: 60 }, (_, at) => ({
    thinking: Array.from({ length: 8000 }, (_, word) => `${at}.${word}`).join(' '),
  }));
  const reply = [...thoughts, { content: 'Done.' }];
  const { session, listen } = await served([reply, reply], {
    models: [{ name: 'big', contextLength: 2 ** 24 }],
  });
  const quick = await session();
  const slow = await listen(`${quick.path}/events`);
  slow.response.pause();
  for (const text of ['go', 'again']) {
    await quick.post('messages', { text });
    await quick.next('done');
  }
  expect(JSON.stringify(quick.events).length).toBeGreaterThan(6e6);
  slow.response.resume();
  await expect.poll(() => slow.ids).toEqual(quick.ids);
});

test("a browser's key outlasts a restart, but no new token, other port or deleted secret", async () => {
  const { link, url, port, stop, start, home, printed } = await served([], { env: { PANEMATE_SERVE_TOKEN: '' } });
  const statusWith = async (token, at = url) => (await clientOf(at, token).call('GET', '/sessions')).status;
  const [token, code] = [/programs: (\S+)/.exec(printed.stdout)[1], new URL(link).hash.slice(1)];
  const { key } = (await clientOf(url, code).call('POST', '/sign-in')).body;
  expect([await statusWith(token), (await clientOf(url, key).call('POST', '/sign-in')).status]).toEqual([200, 403]);
  expect(await statusWith(key, (await start()).url)).toBe(401);
  expect((await stop()).status).toBe(0);

  const withToken = await start(port, { PANEMATE_SERVE_TOKEN: 'another' });
  expect(await statusWith(key)).toBe(401);
  await withToken.stop();
  await start(port);
  expect(await Promise.all([key, token, code].map((given) => statusWith(given)))).toEqual([200, 401, 401]);
  rmSync(`${home}/.local/state/panemate/browser-secret`);
  expect(await statusWith(key)).toBe(401);
});

test('files reach the model as text, and what was done is in the timeline, the search and the audit log', async () => {
  const replies = [proposes('echo two > a.txt; rm b.txt'), proposes('echo three > a.txt'), says('Finished.')];
  const { session, call, ollama, cwd } = await served(replies, { project: { 'a.txt': 'one\n', 'b.txt': 'b\n' } });
  const { post, get, next, conversation, path } = await session();
  const data = Buffer.from('\ufeffcafé\r\nau lait\r\n', 'utf16le').toString('base64');
  await post('messages', { text: 'go ahead, kestrel', files: [{ name: 'menu.txt', data }] });
  for (const _ of [1, 2])
    await post('answers', { card: (await next('proposal')).id, choice: 'approve', confirm: 'yes' });
  await next('done');
  expect(lastMessage(ollama.requests[0])).toContain('==> menu.txt <==\ncafé\nau lait');

  expect((await post('commands', { name: 'undo' })).body).toEqual({ reason: 'complete' });
  const [undone, done] = await get('changes');
  expect([undone, done]).toMatchObject([
    { state: 'undone', next: 'redo' },
    { state: 'done', next: 'undo', count: 2 },
  ]);
  expect(await get(`changes/${done.id}`)).toEqual([
    { path: `${cwd}/a.txt`, kind: 'changed', before: 'one\n', after: 'two\n' },
    { path: `${cwd}/b.txt`, kind: 'deleted', before: 'b\n', after: '' },
  ]);
  expect(await get(`changes/${undone.id}`)).toEqual([
    { path: `${cwd}/a.txt`, kind: 'changed', before: 'two\n', after: 'three\n' },
  ]);
  writeFileSync(`${cwd}/a.txt`, 'by hand\n');
  expect((await get(`changes/${undone.id}`))[0].note).toContain('since');

  const found = async (query) => (await call('GET', query)).body;
  expect([await found('/conversations?q=KESTREL'), await found('/conversations?q=heron')]).toMatchObject([
    [{ id: conversation }],
    [],
  ]);
  expect(await found('/audit?q=b.txt+proposal')).toMatchObject([{ type: 'proposal', kind: 'command' }]);
  expect(await found('/audit?only=sent')).toEqual([]);
  await call('DELETE', path);
  const resumed = await session({ resume: conversation });
  expect((await resumed.get('earlier')).map(({ kind }) => kind)).toEqual(['request', 'step', 'step', 'reply']);
  expect((await session({ resume: conversation })).id).toBe(resumed.id);
});
