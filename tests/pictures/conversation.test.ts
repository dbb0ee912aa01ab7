import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { PROVIDERS } from '../models/providers.js';
import { commandLine } from '../support/cli.js';
import { converse } from '../support/conversation.js';
import { scratchFolder } from '../support/home.js';
import { imagesIn, painted, screenshot } from '../support/images.js';
import { missing, which } from '../support/programs.js';
import { scriptedGemini } from '../support/scripted-gemini.js';
import { calls, says, sendJson } from '../support/scripted-ollama.js';
import { scriptedOpenAi } from '../support/scripted-openai.js';
import { fails, scriptedService } from '../support/scripted-service.js';
import { served } from '../support/served.js';

const [red, blue] = await Promise.all(
  ['red', 'blue'].map(async (hue) => (await painted(64, 48, hue)).png().toBuffer()),
);
const files = { 'red.png': red, 'blue.png': blue };
const SEEING = ['completion', 'tools', 'vision'];
const models = [{ name: 'eyes:8b', capabilities: SEEING }];
const CONFIG = '.config/panemate/config.toml';
const ok = (count) => Array(count).fill(says('Fine.'));

const counts = ({ requests }) => requests.map((body) => imagesIn(body).length);
const notices = ({ of }) =>
  of('notice')
    .map(({ message }) => message)
    .join('\n');
const pictureCards = ({ cards }) => cards().filter(({ proposal }) => proposal.pictureBytes);
const stored = (home) =>
  readdirSync(join(home, '.local/state/panemate'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.name.endsWith('.jsonl'))
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    .join('');

async function inCloud(replies, options = {}) {
  const cloud = await scriptedGemini(replies);
  const flags = { provider: 'gemini', ...options.flags };
  return { cloud, ...(await converse([], { files, ...options, env: cloud.env, flags })) };
}

describe('a model on this machine that can see', () => {
  test('gets the picture with no card, and each request extends the last', async () => {
    const user = await converse([says('Red.'), calls('read_file', { path: 'blue.png' }), says('Blue.')], {
      files,
      models,
    });
    await user.session.send({ text: 'what is in @red.png?' });
    await user.session.send({ text: 'and the other one?' });
    const [first, second, third] = user.ollama.requests.map(({ messages }) => messages);
    expect([...(await sharp(imagesIn(first)[0]).raw().toBuffer()).subarray(0, 3)]).toEqual([255, 0, 0]);
    expect(first.at(-1).content).toContain('[Picture: red.png]');
    expect(counts(user.ollama)).toEqual([1, 1, 2]);
    expect(third.slice(0, second.length)).toEqual(second);
    expect(user.cards()).toEqual([]);
    expect(stored(user.home)).not.toContain('iVBORw0KGgo');
  });

  test('gets it also when it is small, and gives commands as code blocks', async () => {
    const small = [{ ...models[0], show: { model_info: { 'general.parameter_count': 3e9 } } }];
    const { session, ollama } = await converse(ok(1), { files, models: small });
    await session.send({ text: 'describe @red.png' });
    expect([ollama.requests[0].tools, counts(ollama)]).toEqual([undefined, [1]]);
  });

  test('gets no more than its window takes, and nothing after /forget', async () => {
    const large = async (hue) => [`${hue}.jpg`, await (await painted(1400, 1000, hue)).jpeg().toBuffer()];
    const photos = Object.fromEntries(await Promise.all(['red', 'blue', 'green'].map(large)));
    const user = await converse(ok(2), { files: photos, models });
    await user.session.send({ text: 'compare @red.jpg @blue.jpg @green.jpg' });
    expect(notices(user)).toBe("red.jpg is left out: it does not fit the model's window.");
    await user.slash('/forget');
    await user.session.send({ text: 'hello' });
    expect(counts(user.ollama)).toEqual([2, 0]);
    expect(stored(user.home)).not.toContain('"type":"picture"');
  });

  test('is asked without a damaged picture, and the user is told', async () => {
    const user = await converse(ok(1), { files: { 'cut.png': red.subarray(0, 60) }, models });
    await user.session.send({ text: 'describe @cut.png' });
    expect(notices(user)).toMatch(/^@cut\.png was not added\. cut\.png is a damaged PNG/);
    expect(counts(user.ollama)).toEqual([0]);
  });

  test('gets one from a pipe, and one from the page', async () => {
    const { ask, ollama } = await commandLine(ok(1), { models });
    expect((await ask(['what is this?'], red)).status).toBe(0);
    const site = await served(ok(1), { models });
    const { id } = (await site.call('POST', '/sessions', {})).body;
    const dropped = [{ name: 'a.png', data: red.toString('base64') }];
    await site.call('POST', `/sessions/${id}/messages`, { text: 'what is this?', files: dropped });
    await expect.poll(() => [counts(ollama), counts(site.ollama)], { timeout: 20_000 }).toEqual([[1], [1]]);
  });
});

test.each(PROVIDERS)('$name gets pictures in its own protocol, after a card', async ({ name, dialect, setUp }) => {
  const server = await scriptedService(dialect, [calls('read_file', { path: 'blue.png' }), says('Blue.')]);
  const { env, settings } = setUp(server.url);
  const entry = Object.entries(settings?.providers[name] ?? {}).map(([key, value]) => `${key} = "${value}"\n`);
  const user = await converse([], {
    files: { ...files, [CONFIG]: `[providers.${name}]\n${entry.join('')}` },
    env,
    flags: { provider: name, model: 'some-model' },
    answers: ['approve', 'approve'],
  });
  expect(await user.session.send({ text: 'compare @red.png with the other' })).toBe('complete');
  expect(counts(server)).toEqual([1, 2]);
  expect(pictureCards(user).map(({ proposal }) => proposal.text.split(':')[0])).toEqual(['red.png', 'blue.png']);
});

describe('a picture leaves the machine only with its own consent', () => {
  test('which neither --yes, --online nor consent to text gives', async () => {
    const user = await inCloud(ok(1), { flags: { yes: true, online: true, mode: 'auto' } });
    user.conversation.outbound.noteAnswer(new URL(user.cloud.url).host, 'allow_always');
    expect(await user.session.send({ text: 'describe @red.png' })).toBe('needs_approval');
    expect(user.of('error')[0].message).toContain('--send-pictures');
    expect(user.cloud.requests).toEqual([]);
  });

  test('a no holds until the picture is named again, and a yes is for that picture', async () => {
    const user = await inCloud(ok(5), { answers: ['decline', 'approve', 'decline'] });
    for (const text of ['see @red.png', 'well?', 'see @red.png', 'well?', 'see @blue.png'])
      await user.session.send({ text });
    expect(counts(user.cloud)).toEqual([0, 0, 1, 1, 1]);
    expect(pictureCards(user)).toHaveLength(3);
    expect(JSON.stringify(user.cloud.requests[0])).toContain('was not sent');
    await user.session.close();
    const sent = stored(user.home)
      .split('\n')
      .filter((line) => line.includes('"pictures":'));
    expect(sent.map((line) => JSON.parse(line).pictures)).toMatchObject([[{ name: 'red.png', width: 64 }]]);
    expect(stored(user.home)).not.toContain('iVBORw0KGgo');
  });

  test('consent for the conversation can be withdrawn, and ends with it', async () => {
    const user = await inCloud(ok(4), { answers: ['allow_conversation', 'allow_conversation', 'decline'] });
    for (const text of ['see @red.png', 'see @blue.png']) await user.session.send({ text });
    expect(pictureCards(user)).toHaveLength(1);
    await user.slash(`/consent withdraw pictures to ${new URL(user.cloud.url).host}`);
    await user.session.send({ text: 'well?' });
    user.session.clear();
    await user.session.send({ text: 'see @red.png' });
    expect([pictureCards(user).length, counts(user.cloud)]).toEqual([3, [1, 2, 2, 0]]);
  });

  const broken = (_, response) => sendJson(response, 400, { error: 'the runner has stopped' });
  test.each([
    ['a switch of model', '', ({ slash }) => slash('/model gemini'), 'well?'],
    ['the fallback', '[fallback]\nprovider = "gemini"', () => {}, 'well?'],
    [
      'routing',
      '[escalation]\nroute = true',
      () => {},
      'find the root cause of this race condition, and redesign the architecture',
    ],
  ])('after %s', async (_, config, prepare, text) => {
    const cloud = await scriptedGemini(ok(1));
    const user = await converse([says('Red.'), broken], {
      files: { ...files, [CONFIG]: config },
      models,
      env: cloud.env,
      answers: ['approve', 'decline'],
    });
    await user.session.send({ text: 'describe @red.png' });
    await prepare(user);
    expect(await user.session.send({ text })).toBe('complete');
    expect([user.cards().length, pictureCards(user).length, counts(cloud)]).toEqual([2, 1, [0]]);
  });

  test('a brief for a stronger model has none, and neither has a request that skipped the card', async () => {
    const cloud = await scriptedGemini(ok(2));
    const replies = [
      calls('read_file', { path: 'red.png' }),
      calls('above_my_paygrade', { question: 'What?' }),
      ...ok(1),
    ];
    const { session, conversation } = await converse(replies, {
      files,
      models,
      env: cloud.env,
      flags: { online: true },
    });
    await session.send({ text: 'look at the red one' });
    const { signal } = new AbortController();
    const { request } = conversation.thread;
    expect(imagesIn(request)).toHaveLength(1);
    for await (const _ of (await conversation.models.reach({ provider: 'gemini' }, signal)).chat(request, signal));
    expect(counts(cloud)).toEqual([0, 0]);
  });

  test("for Ollama's cloud models too", async () => {
    const relayed = [{ name: 'eyes:8b-cloud', capabilities: SEEING }];
    const user = await converse(ok(1), {
      files,
      models: relayed,
      flags: { model: 'eyes:8b-cloud' },
      answers: ['decline'],
    });
    await user.session.send({ text: 'describe @red.png' });
    expect([pictureCards(user)[0].proposal.destination, counts(user.ollama)]).toEqual(['ollama.com', [0]]);
  });

  test('a resumed conversation asks again, and has the picture only while its file is unchanged', async () => {
    const cloud = await scriptedGemini(ok(4));
    const { ask, home } = await commandLine([], { files, env: cloud.env });
    const send = (...args) => ask(['--provider', 'gemini', ...args]);
    await send('--send-pictures', 'describe @red.png');
    const unasked = await send('--continue', '--yes', 'and now?');
    expect([unasked.status, unasked.of('proposal').length]).toEqual([0, 1]);
    await send('--continue', '--send-pictures', 'and now?');
    writeFileSync(join(home, 'red.png'), blue);
    const changed = await send('--continue', '--send-pictures', 'and now?');
    expect(notices(changed)).toContain('red.png has changed or is gone');
    expect(counts(cloud)).toEqual([1, 0, 1, 0]);
  });
});

describe.skipIf(missing('tesseract'))('a model that cannot see', () => {
  const ERROR = "Error: Cannot find module 'express'";

  test('gets the text, once read, and the user is told', async () => {
    const user = await converse(ok(2), { files: { 'shot.png': await screenshot('$ npm start', ERROR) } });
    await user.session.send({ text: 'explain @shot.png' });
    await user.session.send({ text: 'and so?' });
    expect(user.ollama.requests[1].messages[1].content).toMatch(/npm start\nError: Cannot find module .express./);
    expect(notices(user)).toMatch(/^scripted:1b cannot see pictures, .* tesseract read in shot\.png[^\n]*$/);
  });

  test.each([
    [400, 'Invalid content type. image_url is only supported by certain models.'],
    [404, 'No endpoints found that support image input'],
    [500, 'image input is not supported - hint: if this is unexpected, you may need to provide the mmproj'],
  ])('is known by its refusal (%i), and then gets the text with its secrets masked', async (status, words) => {
    const cloud = await scriptedOpenAi([fails(status, words), ...ok(1)]);
    const user = await converse([], {
      files: { 'shot.png': await screenshot(ERROR, 'DB_PASSWORD=plumtree4482') },
      env: cloud.env,
      flags: { provider: 'openai' },
      answers: ['approve'],
    });
    expect(await user.session.send({ text: 'explain @shot.png' })).toBe('complete');
    expect(counts(cloud)).toEqual([1, 0]);
    expect(JSON.stringify(cloud.requests[1])).toContain('Cannot find module');
    expect(JSON.stringify(cloud.requests[1])).not.toContain('plumtree');
    expect(notices(user)).toContain(`did not take the picture (${words.replace(/\.$/, '')}).`);
  });

  test('is told not to guess when there is no text, or no tesseract', async () => {
    const blank = await converse(ok(1), { files });
    await blank.session.send({ text: 'describe @red.png' });
    expect(notices(blank)).toContain('tesseract found no text in red.png');

    const PATH = scratchFolder();
    for (const name of ['bash', 'brew']) symlinkSync(which('bash'), join(PATH, name));
    const bare = await converse(ok(1), { files, env: { PATH } });
    await bare.session.send({ text: 'describe @red.png' });
    expect(notices(bare)).toContain('Install it with `brew install tesseract`.');
    for (const { ollama } of [blank, bare]) expect(ollama.requests[0].messages[1].content).toContain('Do not guess');
  });
});
