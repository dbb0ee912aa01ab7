import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { whyHard } from '../../src/features/escalation/hard.js';
import { converse } from '../support/conversation.js';
import { scriptedGemini } from '../support/scripted-gemini.js';
import { says } from '../support/scripted-ollama.js';

const configured = (text) => ({ '.config/panemate/config.toml': text });
const toolsIn = (request) => (request.tools ?? []).map((tool) => tool.function.name);
const models = [{ name: 'usual:1b' }, { name: 'big:14b' }];
const replies = (count) => Array.from({ length: count }, (_, n) => says(`Answer ${n}.`));

describe('a profile', () => {
  const files = configured(`model = "usual:1b"
[profiles.review]
prompt = "Point out bugs."
tools = ["read_file"]
model = "big:14b"
[profiles.cloud]
prompt = "Be far away."
provider = "gemini"
[profiles.broken]
tools = ["read_fil"]
model = "big:14b"`);

  test('from the flag gives its prompt, tools and model, and other flags count before it', async () => {
    const { conversation, ollama } = await converse(replies(1), { files, models, flags: { profile: 'review' } });
    await conversation.send('hi');
    expect([ollama.requests[0].model, toolsIn(ollama.requests[0])]).toEqual(['big:14b', ['read_file']]);
    expect(JSON.stringify(ollama.requests[0].messages)).toContain('Point out bugs.');

    const flags = { profile: 'review', model: 'usual:1b', tools: 'run_command' };
    const other = await converse(replies(1), { files, models, flags });
    await other.conversation.send('hi');
    expect([other.ollama.requests[0].model, toolsIn(other.ollama.requests[0])]).toEqual(['usual:1b', ['run_command']]);
    await expect(converse([], { files, flags: { profile: 'reveiw' } })).rejects.toThrow('Did you mean review?');
  });

  test('is picked in a conversation, told once, and left again', async () => {
    const { conversation, slash, ollama } = await converse(replies(4), { files, models });
    await conversation.send('one');
    await slash('/profile', { pick: async (_, options) => options[0].value });
    expect(conversation.status.profile).toBe('review');
    await conversation.send('two');
    await conversation.send('three');
    await slash('/profile default');
    await conversation.send('four');
    const [first, , third, last] = ollama.requests;
    expect([third.model, toolsIn(third)]).toEqual(['big:14b', ['read_file']]);
    expect(JSON.stringify(third.messages).match(/Point out bugs/g)).toHaveLength(1);
    expect([last.model, toolsIn(last)]).toEqual([first.model, toolsIn(first)]);
    expect(last.messages.at(-1).content).toContain('no longer apply');
  });

  test('comes back with its conversation, but for its model', async () => {
    const { conversation, slash, ollama, of } = await converse(replies(2), { files, models });
    await slash('/profile review');
    await conversation.send('one');
    const id = conversation.archive.conversationId;
    conversation.clear();
    await slash('/profile default');
    await slash(`/resume ${id}`);
    await conversation.send('two');
    expect([ollama.requests[1].model, toolsIn(ollama.requests[1])]).toEqual(['usual:1b', ['read_file']]);
    expect(JSON.stringify(ollama.requests[1].messages)).not.toContain('no longer apply');
    expect(of('notice').at(-1).message).toContain('/profile review moves to its model, big:14b');
  });

  test('follows the settings while it is in use', async () => {
    const { conversation, ollama, home } = await converse(replies(1), { files, models, flags: { profile: 'review' } });
    const [[path, text]] = Object.entries(files);
    writeFileSync(join(home, path), text.replace('out bugs', 'out typos').replace('read_file', 'search_files'));
    await conversation.send('hi');
    expect(toolsIn(ollama.requests[0])).toEqual(['search_files']);
    expect(JSON.stringify(ollama.requests[0].messages)).toContain('Point out typos.');
  });

  test('changes nothing when a tool is unknown, or its model may not have the conversation', async () => {
    const gemini = await scriptedGemini([]);
    const options = { files, models, env: gemini.env, answers: ['decline'] };
    const { conversation, slash, ollama } = await converse(replies(1), options);
    await expect(slash('/profile broken')).rejects.toThrow('Did you mean read_file?');
    expect(await slash('/profile cloud')).toContain('not changed');
    await conversation.send('hi');
    expect([ollama.requests[0].model, gemini.hits]).toEqual(['usual:1b', []]);
    expect(JSON.stringify(ollama.requests)).not.toContain('far away');
  });
});

describe('routing', () => {
  const HARD = 'find the root cause; DB_PASSWORD=hunter2hunter2';
  const ROUTE = '[escalation]\nroute = true';

  test.each([
    ['refactor the parser into three modules', true],
    ['how should we design the cache?', true],
    ['the upload test is flaky', true],
    ['it still fails', true],
    ['1. pull 2. build 3. test 4. deploy', true],
    ['list the files in design', false],
    ['open flaky.log', false],
    ['what runs on port 80', false],
    ['run `rails db:migrate to head`', false],
  ])('“%s” is hard: %s', (request, isHard) => {
    expect(whyHard(request, false) !== undefined).toBe(isHard);
  });

  test.each([
    ['is off by default', '', [], 0, 0],
    ['is off offline', `offline = true\n${ROUTE}`, [], 0, 0],
    ['stays here when declined, or with nobody to ask', ROUTE, ['decline', 'unanswered'], 2, 0],
    ['asks each time', ROUTE, ['approve', 'approve'], 2, 2],
    ['asks once when allowed for the conversation', ROUTE, ['allow_conversation'], 1, 2],
  ])('%s', async (_, config, answers, asked, routed) => {
    const gemini = await scriptedGemini(replies(2));
    const options = { files: configured(config), env: gemini.env, answers };
    const { conversation, ollama, cards } = await converse(replies(3), options);
    for (const request of [HARD, 'what time is it', HARD]) expect(await conversation.send(request)).toBe('complete');
    expect([cards().length, gemini.requests.length, ollama.requests.length]).toEqual([asked, routed, 3 - routed]);
    for (const { proposal } of cards()) expect(proposal.text).toMatch(/find the root cause; DB_PASSWORD=REDACTED_\w+$/);
    expect(JSON.stringify(gemini.requests)).not.toContain('hunter2');
  });

  test('to a model on this machine takes no card', async () => {
    const files = configured(`model = "usual:1b"\n${ROUTE}\nprovider = "ollama"\nmodel = "big:14b"`);
    const { conversation, ollama, cards } = await converse(replies(2), { files, models });
    for (const request of [HARD, 'thanks']) await conversation.send(request);
    expect([cards(), ollama.requests.map(({ model }) => model)]).toEqual([[], ['big:14b', 'usual:1b']]);
  });
});

test('a follow-up brings the stronger model its own answer, until that is forgotten', async () => {
  const gemini = await scriptedGemini([says('Raise the pool size.'), says('To 20.'), says('Of what?')]);
  const answers = Array(3).fill('approve');
  const { slash, of, cards } = await converse(replies(3), { env: gemini.env, answers, lasting: true });
  for (const [turns, lines] of [
    ['/escalate why the timeouts?'],
    ['/escalate by how much?'],
    ['/forget', '/retry'],
  ].entries()) {
    for (const line of lines) await slash(line);
    await expect.poll(() => of('done')).toHaveLength(turns + 1);
  }
  const [, second, third] = gemini.requests.map(({ contents }) => contents[0].parts[0].text);
  expect(second).toBe(cards()[1].proposal.text);
  expect(second).toMatch(
    /why the timeouts\?\nYou answered:\n<answer>\nRaise the pool size\.\n<\/answer>\n\nQuestion:\nby how much\?$/,
  );
  expect(third).not.toContain('pool size');
  expect(of('notice').filter(({ message }) => message.includes('follows up'))).toHaveLength(1);
});
