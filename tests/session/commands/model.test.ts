import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { storeKey } from '../../../src/config/secrets.js';
import { converse } from '../../support/conversation.js';
import { scriptedAnthropic } from '../../support/scripted-anthropic.js';
import { scriptedGemini } from '../../support/scripted-gemini.js';
import { proposes, says } from '../../support/scripted-ollama.js';
import { scriptedOpenAi } from '../../support/scripted-openai.js';
import { KEY } from '../../support/scripted-service.js';

async function pane(replies, options) {
  const world = await converse(replies, options);
  const slash = (name, argument = '', hidden = undefined) =>
    world.slash(`/${name} ${argument}`, { askHidden: async () => hidden });
  return { ...world, slash };
}

const step = (word) => [proposes(`echo ${word} | tee -a steps | rev`), says(`Did ${word}.`)];

test('a task moves through four providers with its whole history, and no command runs twice', async () => {
  const gemini = await scriptedGemini(step('two'));
  const anthropic = await scriptedAnthropic(step('three'));
  const openai = await scriptedOpenAi(step('four'));
  const { conversation, slash, ollama, cards, home } = await pane([...step('first'), says('All done.')], {
    env: { ...gemini.env, ...anthropic.env, ...openai.env },
    answers: Array(7).fill('approve'),
  });
  expect(await conversation.send('begin')).toBe('complete');
  for (const choice of ['gemini', 'anthropic claude-x', 'openai', 'scripted:1b']) {
    expect(await slash('model', choice)).toMatch(/^Now talking to/);
    expect(await conversation.send('go on')).toBe('complete');
  }
  expect(readFileSync(join(home, 'steps'), 'utf8')).toBe('first\ntwo\nthree\nfour\n');
  expect(cards().filter(({ proposal }) => proposal.kind === 'send')).toHaveLength(3);
  expect(anthropic.requests[0].model).toBe('claude-x');
  const outputs = ['tsrif', 'owt', 'eerht', 'ruof'];
  const seenBy = (body) => outputs.filter((word) => JSON.stringify(body).includes(word)).length;
  expect([gemini.requests[0], anthropic.requests[0], openai.requests[0], ollama.requests[2]].map(seenBy)).toEqual([
    1, 2, 3, 4,
  ]);
});

test('a declined or mistaken switch sends nothing and changes nothing', async () => {
  const gemini = await scriptedGemini();
  const { conversation, slash } = await pane([says('a'), says('b')], { env: gemini.env, answers: ['decline'] });
  await conversation.send('hi');
  expect(await slash('model', 'gemini')).toMatch(/not changed/);
  await expect(slash('model', 'anthropic')).rejects.toThrow(/\/connect anthropic/);
  await expect(slash('model', 'absent:1b')).rejects.toThrow(/ollama pull absent:1b/);
  expect(await conversation.send('again')).toBe('complete');
  expect(await slash('models')).toMatch(/^\* ollama scripted:1b +this machine/);
  expect(gemini.hits).toEqual([]);
});

test('an installed model beats a provider of the same name, and both complete', async () => {
  const { slash, session } = await pane([], { models: [{ name: 'mistral:latest' }], env: { MISTRAL_API_KEY: KEY } });
  expect(await slash('model', 'mistral')).toBe('Now talking to mistral, on this machine.');
  expect(await session.complete('/model ')).toEqual(['mistral:latest', 'mistral mistral-medium-latest']);
});

test('/connect offers escalation, and the key stays out of requests and saved files', async () => {
  const { conversation, slash, ollama, home } = await pane([says('a'), says('b')]);
  const isOffered = ({ tools }) => tools.some((tool) => tool.function.name === 'above_my_paygrade');
  await conversation.send('hi');
  await expect(slash('connect', `gemini ${KEY}`)).rejects.toThrow(/asked for unseen/);
  expect(await slash('connect', 'gemini')).toMatch(/nothing was saved/);
  expect(await slash('connect', 'gemini', KEY)).toMatch(/^Saved the key for Gemini/);
  await conversation.send(`what is ${KEY}`);
  expect(ollama.requests.map(isOffered)).toEqual([false, true]);
  const state = join(home, '.local/state');
  const files = readdirSync(state, { recursive: true }).filter((name) => /\.jsonl?$/.test(name));
  const saved = files.map((name) => readFileSync(join(state, name), 'utf8')).join();
  expect(saved).toContain('what is');
  expect(saved).not.toContain(KEY);
});

test('a key that is replaced or removed counts from the next request, and the conversation is kept', async () => {
  const gemini = await scriptedGemini([says('Hello.')]);
  const { conversation, slash, environment, of } = await pane([], {
    env: { GOOGLE_GEMINI_BASE_URL: gemini.url },
    flags: { provider: 'gemini' },
  });
  await storeKey('GEMINI_API_KEY', 'expired-key', environment);
  expect(await conversation.send('first words')).toBe('error');
  await slash('connect', 'gemini', KEY);
  expect(await conversation.send('again')).toBe('complete');
  expect(JSON.stringify(gemini.requests[0])).toContain('first words');
  await slash('connect', 'gemini remove');
  await conversation.send('once more');
  expect(of('error').map(({ message }) => message)).toEqual([
    expect.stringMatching(/refused the key/),
    expect.stringMatching(/has no key/),
  ]);
  expect(gemini.hits).toHaveLength(2);
});

test('/model alone offers the models that are ready, and switches to the one that is picked', async () => {
  const { slash } = await converse([], { models: [{ name: 'one:1b' }, { name: 'two:1b' }] });
  const offered = [];
  const pick = async (_, options) => offered.push(...options.map(({ value }) => value)) && 'ollama two:1b';
  expect(await slash('/model', { pick })).toContain('Now talking to two:1b');
  expect(offered).toEqual(['ollama one:1b', 'ollama two:1b']);
});
