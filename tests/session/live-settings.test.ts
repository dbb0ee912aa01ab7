import { expect, test } from 'vitest';
import { converse } from '../support/conversation.js';
import { writeFiles } from '../support/home.js';
import { proposes, says } from '../support/scripted-ollama.js';

const CONFIG = '.config/panemate/config.toml';
const models = [{ name: 'one:1b' }, { name: 'two:1b' }, { name: 'big:cloud' }];

async function editing(replies, config, options) {
  const talk = await converse(replies, { files: { [CONFIG]: config }, models, ...options });
  const save = (text) => writeFiles(talk.home, { [CONFIG]: text });
  const notices = () => talk.of('notice').map(({ message }) => message);
  return { ...talk, save, notices };
}

test('a change holds from the next step, and a broken file keeps the old settings, with one notice', async () => {
  const { session, ollama, save, notices, of } = await editing([], '', { flags: { mode: 'auto' } });
  const denyFirst = () => {
    save('commands.deny = ["touch"]');
    return proposes('touch x');
  };
  ollama.script.push(denyFirst, says('No.'), proposes('touch y'), says('No.'));
  await session.send({ text: 'go' });
  save('commands.deny = [');
  await session.send({ text: 'go' });
  expect(of('tool_result').map(({ status }) => status)).toEqual(['refused', 'refused']);
  expect(notices()).toEqual([
    'The settings have changed: commands.',
    expect.stringMatching(/stay as they were.*config.toml, line 1/),
  ]);
  expect(session.snapshot().status.mode).toBe('auto');
  save('mode = "plan"\ntheme = "dark"');
  session.showIntent();
  expect([session.snapshot().status.mode, of('look')[0].theme]).toEqual(['plan', 'dark']);
});

test('another model takes over: a missing one does not, one elsewhere only after a card, and `offline` stops it', async () => {
  const replies = ['1', '2', '3', '4', '5'].map(says);
  const { session, ollama, save, notices, cards, of } = await editing(replies, 'model = "one:1b"', {
    answers: ['decline', 'approve'],
  });
  await session.send({ text: 'hi' });
  const cloud = 'model = "big:cloud"\n';
  for (const config of ['model = "two:1b"', 'model = "absent"', cloud, `${cloud}ollama.think = false`]) {
    save(config);
    await session.send({ text: 'hi' });
  }
  save(`offline = true\n${cloud}ollama.think = false`);
  expect(await session.send({ text: 'hi' })).toBe('error');
  expect(of('error')[0].message).toContain('`offline`');
  expect(ollama.requests.map(({ model }) => model)).toEqual(['one:1b', 'two:1b', 'two:1b', 'two:1b', 'big:cloud']);
  expect(notices().join('\n')).toContain('The model stays as it was.');
  expect(cards().map(({ proposal }) => proposal.kind)).toEqual(['send', 'send']);
});
