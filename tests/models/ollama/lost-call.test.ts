import { expect, test } from 'vitest';
import { commandLine, lastMessage } from '../../support/cli.js';
import { converse } from '../../support/conversation.js';
import { chatLine, says, sendJson } from '../../support/scripted-ollama.js';

const FIND = 'find . -maxdepth 0 -exec echo found \\;';
const BROKEN = `<tool_call>\n{"name": "run_command", "arguments": {"command": "${FIND}"}}\n</tool_call>`;
const models = [{ name: 'large:1', show: { template: '{{ if .Tools }}{{ .Tools }}{{ end }}' } }];
const yes = { flags: { yes: true }, models };

/** As Ollama's general parser does: from the tag on, only `logprobs` and the count show what was written. */
const swallowed =
  (opening, { hasLogprobs = false } = {}) =>
  (body, response) => {
    const said = opening.match(/\s*\S+/g) ?? [];
    const tokens = [...said, ...BROKEN.match(/\s*(?:\w+|\S)/g)];
    for (const [index, token] of tokens.entries()) {
      const logprobs = hasLogprobs && body.logprobs ? [{ token, logprob: -0.1 }] : undefined;
      const content = index < said.length ? token : '';
      if (content || logprobs) response.write(chatLine({ content }, { done: false, logprobs }));
    }
    response.end(chatLine({}, { done: true, done_reason: 'stop', eval_count: tokens.length + 1 }));
  };

test.each(['', 'That takes one command.'])('a call that is lost after %j is read from its tokens', async (opening) => {
  const { conversation, ollama, of } = await converse([swallowed(opening, { hasLogprobs: true }), says('Done.')], yes);
  expect(await conversation.send('go')).toBe('complete');
  expect(of('tool_call')).toMatchObject([{ call: { args: { command: FIND } } }]);
  expect(ollama.requests).toHaveLength(2);
});

test.each([
  ['', undefined],
  ['Let me look for it.', undefined],
  ['That takes one command.', models],
])('with no tokens, one lost after %j is asked for as a block, also in the next run', async (opening, models) => {
  const replies = [swallowed(opening), says(`\`\`\`bash\n${FIND}\n\`\`\``), says('Done.'), says('Hello.')];
  const { ask, ollama } = await commandLine(replies, { models });
  expect((await ask(['--yes', 'go'])).status).toBe(0);
  await ask(['hi']);
  expect(ollama.requests.map(({ tools }) => tools !== undefined)).toEqual([true, false, false, false]);
  expect(ollama.requests[1].messages[0].content).toMatch(/code block[\s\S]*request_tools\(/);
  expect(lastMessage(ollama.requests[2])).toContain('found');
});

test('a parser that fails twice in a row is left', async () => {
  const fails = (_, response) => sendJson(response, 500, { error: 'error parsing tool call: invalid character' });
  const { conversation, ollama } = await converse([fails, fails, says('Hello.')]);
  expect(await conversation.send('go')).toBe('complete');
  expect(ollama.requests.map(({ tools }) => tools !== undefined)).toEqual([true, true, false]);
});

test('a server that makes its count up has its answer believed', async () => {
  const reply = (_, response) => void response.end(chatLine({ content: 'Done.' }, { done: true, eval_count: 100 }));
  const { conversation, ollama } = await converse([reply]);
  expect(await conversation.send('go')).toBe('complete');
  expect(ollama.requests).toHaveLength(1);
});

test.each([
  ['its tools', ({ tools }) => JSON.stringify(tools[0].function).slice(0, 90)],
  ['its prompt', ({ messages }) => messages[0].content.slice(0, 150)],
])('a reply that recites %s is stopped there', async (_, recital) => {
  const recites = (body, response) => void response.write(chatLine({ content: recital(body) }));
  const { conversation, ollama } = await converse([recites, says('Hello.')]);
  expect(await conversation.send('go')).toBe('complete');
  expect(lastMessage(ollama.requests[1])).toMatch(/repeated the instructions/);
});
