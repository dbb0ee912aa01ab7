import { expect, test } from 'vitest';
import { Budget } from '../../src/agent/context/budget.js';
import { definedTools } from '../../src/registry/registry.js';
import { lastMessage } from '../support/cli.js';
import { converse } from '../support/conversation.js';
import { calls, chatLine, proposes, says, sendJson } from '../support/scripted-ollama.js';

const small = { flags: { yes: true }, models: [{ name: 'small:1b', contextLength: 4096 }] };
const OVERFLOW = { error: 'the input length exceeds the context length' };

/** A server whose tokens are denser than panemate first assumes, and which refuses what does not fit. */
function strictServer(bytesPerToken, replyTo) {
  return (body, response) => {
    const tokens =
      Math.ceil(body.messages.reduce((sum, { content }) => sum + content.length + 20, 0) / bytesPerToken) + 300;
    if (tokens > body.options.num_ctx) return sendJson(response, 400, OVERFLOW);
    const lines = replyTo(body).map((chunk) => chatLine(chunk));
    response.end(
      lines.join('') + chatLine({}, { done: true, done_reason: 'stop', prompt_eval_count: tokens, eval_count: 10 }),
    );
  };
}

test('200 turns go on working in a 4,096-token window, with the goal kept', async () => {
  let count = 0;
  const reply = strictServer(1.5, ({ messages }) =>
    messages.at(-1).role === 'tool' ? says('Noted.') : calls('read_file', { path: 'log', start_line: ++count }),
  );
  const files = { log: Array.from({ length: 2000 }, (_, line) => `line ${line} of the log`).join('\n') };
  const { conversation, ollama, of } = await converse(Array(900).fill(reply), { ...small, files });
  expect(await conversation.send('move the shop to port 8443')).toBe('complete');
  for (let turn = 1; turn < 200; turn++) expect(await conversation.send(`look at part ${turn}`)).toBe('complete');

  expect(of('notice')[0].message).toMatch(/Compacted/);
  for (const { messages, truncate } of ollama.requests) {
    expect(truncate).toBe(false);
    expect(JSON.stringify(messages)).toContain('move the shop to port 8443');
    for (const [index, { role }] of messages.entries()) {
      if (role === 'tool') expect(messages[index - 1].tool_calls).toHaveLength(1);
    }
  }
  expect(JSON.stringify(ollama.requests.at(-1).messages)).toContain('look at part 199');
});

test('a request that the server finds too long is compacted and sent again', async () => {
  const refuses = (_, response) => sendJson(response, 400, OVERFLOW);
  const { conversation, ollama } = await converse(
    [proposes('seq 500'), says('Counted.'), refuses, says('Yes.')],
    small,
  );
  await conversation.send('count');
  expect(await conversation.send('all there?')).toBe('complete');
  const [refused, retried] = ollama.requests.slice(2).map(({ messages }) => JSON.stringify(messages));
  expect(retried.length).toBeLessThan(refused.length);
  expect(retried).toMatch(/First request: count.*all there\?/);
});

test('a request larger than the window is refused before it is sent', async () => {
  const { conversation, ollama, of } = await converse([], small);
  expect(await conversation.send('word '.repeat(5000))).toBe('error');
  expect(of('error')[0].message).toMatch(/25000 bytes.*num_ctx/);
  expect(ollama.requests).toEqual([]);
});

test('long output is cut for the model, which can read the rest', async () => {
  const more = calls('read_file', { path: 'output:1', start_line: 2500, end_line: 2501 });
  const { conversation, ollama } = await converse([proposes('seq 5000'), more, says('Seen.')], small);
  await conversation.send('count');
  const cut = lastMessage(ollama.requests[1]);
  expect(cut).toMatch(/^1\n[\s\S]*\n5000\n.*"output:1"/);
  expect(cut).not.toContain('\n2500\n');
  expect(lastMessage(ollama.requests[2])).toBe('2500\n2501');
});

test('terminal text is capped at five seconds of measured reading, in measured bytes a token', () => {
  const budget = new Budget();
  budget.window = 32_768;
  const request = (bytes) => ({ system: '', tools: [], messages: [{ role: 'user', content: 'x'.repeat(bytes) }] });
  budget.learn(request(100), { promptTokens: 50, replyTokens: 0 });
  budget.learn(request(2100), { promptTokens: 1050, replyTokens: 0, readingMs: 5000 });
  expect(budget.terminalBytes).toBe(200 * 5 * 2);
  budget.learn(request(6100), { promptTokens: 2050, replyTokens: 0, readingMs: 5000 });
  expect(budget.terminalBytes).toBe(200 * 5 * 3);
});

test('a server that counts only what it had not cached does not keep the conversation from being compacted', async () => {
  const reply = (_, response) => {
    const done = { done: true, done_reason: 'stop', prompt_eval_count: 12, eval_count: 10 };
    response.end(chatLine({ content: 'word '.repeat(200) }) + chatLine({}, done));
  };
  const { conversation, ollama } = await converse(Array(30).fill(reply), small);
  for (let turn = 0; turn < 30; turn++) await conversation.send(`part ${turn}`);
  for (const { messages } of ollama.requests) expect(JSON.stringify(messages).length).toBeLessThan(4096 * 3);
});

test('compaction puts away the tools that crowd the window, and a call brings one back', async () => {
  const replies = [says('word '.repeat(600)), says('Yes.'), calls('recall', {}), calls('recall', {}), says('None.')];
  const { conversation, ollama, of } = await converse(replies, { models: [{ name: 'tiny:1b', contextLength: 2048 }] });
  await conversation.send('hello');
  conversation.thread.addTools(['memory', ...definedTools().flatMap(({ group }) => (group === 'memory' ? [] : group))]);
  await conversation.send('go on');
  const offered = ollama.requests[1].tools.map((tool) => tool.function.name);
  expect(offered).toEqual(expect.arrayContaining(['run_command', 'read_file', 'request_tools']));
  expect(offered).not.toContain('recall');
  expect(of('notice').at(-1).message).toMatch(/must now ask for these tools: .*recall/);

  expect(await conversation.send('and now?')).toBe('complete');
  expect(of('tool_result')).toMatchObject([{ name: 'recall', status: 'ok' }]);
});

test('under --tools, a call brings no other tool', async () => {
  const { conversation, ollama } = await converse([calls('recall', {}), says('No.')], {
    flags: { tools: 'read_file' },
  });
  await conversation.send('go');
  expect(ollama.requests[1].tools).toHaveLength(1);
  expect(ollama.requests[1].messages.at(-1).content).toContain('There is no tool named "recall"');
});
