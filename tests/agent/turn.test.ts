import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { tool } from '../../src/registry/registry.js';
import { lastMessage } from '../support/cli.js';
import { converse } from '../support/conversation.js';
import { calls, chatLine, proposes, says, sendJson } from '../support/scripted-ollama.js';

const yes = { flags: { yes: true } };

describe('a reply that cannot be used', () => {
  const parserError = { error: "error parsing tool call: raw='{', err=unexpected end of JSON input" };
  const faults = {
    'an unknown tool': [calls('send_email', { to: 'ops' }), /send_email/],
    'bad arguments': [calls('run_command', {}), /command/],
    'a blank command': [proposes('  '), /command/],
    'an empty reply': [says(''), /empty/],
    "Ollama's parser failing at once": [(_, response) => sendJson(response, 500, parserError), /could not be parsed/],
    "Ollama's parser failing midway": [
      (_, response) => void response.end(`${JSON.stringify(parserError)}\n`),
      /could not be parsed/,
    ],
  };

  test.each(Object.keys(faults))('%s goes back with a correction, twice at most', async (name) => {
    const [reply, correction] = faults[name];
    const { conversation, ollama, of } = await converse([reply, reply, reply, says('Too late.')]);
    expect(await conversation.send('go')).toBe('error');
    expect(ollama.requests).toHaveLength(3);
    expect(lastMessage(ollama.requests[1])).toMatch(correction);
    expect(of('error')).toHaveLength(1);
  });

  test('a good step in between starts the count again', async () => {
    const empty = says('');
    const { conversation } = await converse([empty, empty, proposes('true'), empty, empty, says('Done.')], yes);
    expect(await conversation.send('go')).toBe('complete');
  });
});

test('a turn stops at its cap on steps', async () => {
  const replies = Array.from({ length: 5 }, (_, index) => proposes(`echo ${index}`));
  const files = { '.config/panemate/config.toml': 'max_steps = 3' };
  const { conversation, ollama, of } = await converse(replies, { ...yes, files });
  expect(await conversation.send('go')).toBe('error');
  expect(ollama.requests).toHaveLength(3);
  expect(of('error')[0].message).toMatch(/3 steps.*max_steps/);
});

describe('a repeat of a failed call', () => {
  const failing = 'echo x >> tries; false';

  test('is blocked before a card, whatever its reason', async () => {
    const again = calls('run_command', { command: failing, reason: 'once more' });
    const { conversation, cards, home, ollama } = await converse([proposes(failing), again, says('It fails.')], yes);
    await conversation.send('go');
    expect(cards()).toHaveLength(1);
    expect(readFileSync(join(home, 'tries'), 'utf8')).toBe('x\n');
    expect(lastMessage(ollama.requests[2])).toMatch(/another way/);
  });

  test('passes after another command, or a message from the user', async () => {
    const replies = [
      proposes(failing),
      proposes('touch mend'),
      proposes(failing),
      says('No.'),
      proposes(failing),
      says('No.'),
    ];
    const { conversation, home } = await converse(replies, yes);
    await conversation.send('go');
    await conversation.send('once more');
    expect(readFileSync(join(home, 'tries'), 'utf8')).toBe('x\nx\nx\n');
  });
});

describe('one shell code block', () => {
  const block = says('Try this:\n```bash\necho from-block\n```');

  test.each([{ yes: true }, { mode: 'auto' }, { mode: 'plan' }])('is a card that asks under %o', async (flags) => {
    const { conversation, cards } = await converse([block], { flags });
    expect(await conversation.send('go')).toBe('needs_approval');
    expect(cards()[0].proposal.command).toBe('echo from-block');
  });

  test('runs when approved, and is not offered again when the summary quotes it', async () => {
    const { conversation, cards, ollama } = await converse([block, block], { answers: ['approve'] });
    expect(await conversation.send('go')).toBe('complete');
    expect(cards()).toHaveLength(1);
    expect(lastMessage(ollama.requests[1])).toMatch(/^from-block\n\[exit code 0/);
  });
});

test('the calls after a failed command are not run, and each has a result', async () => {
  const { conversation, home, of } = await converse(
    [[...proposes('cd nowhere'), ...proposes('touch stray')], says('No.')],
    yes,
  );
  await conversation.send('go');
  expect(of('tool_result').map(({ status }) => status)).toEqual(['error', 'cancelled']);
  expect(existsSync(join(home, 'stray'))).toBe(false);
});

test('read-only calls run side by side, and their results keep their order', async () => {
  const arrivals = [];
  class Meet {
    @tool({
      name: 'meet',
      description: 'Ends only when two have started.',
      schema: z.object({ who: z.string() }),
      readOnly: true,
    })
    async run({ who }) {
      await new Promise((resolve) => {
        if (arrivals.push(resolve) === 2) for (const release of arrivals.reverse()) release();
      });
      return { action: 'result', output: who };
    }
  }
  const replies = [[...calls('meet', { who: 'a' }), ...calls('meet', { who: 'b' })], says('Met.')];
  const { conversation, of } = await converse(replies, { flags: { tools: Meet.name.toLowerCase() } });
  await conversation.send('go');
  expect(of('tool_result').map(({ output }) => output)).toEqual(['a', 'b']);
});

test('a numbered plan becomes a checklist that advances with each step that works', async () => {
  const first = [...says('1. Make it\n2. Check it\n'), ...proposes('touch it')];
  const { conversation, of } = await converse([first, proposes('ls wrong'), proposes('ls it'), says('Done.')], yes);
  await conversation.send('go');
  const states = of('plan').map(({ steps }) => steps.map(({ state }) => state).join());
  expect(states).toEqual(['current,pending', 'done,current', 'done,done']);
});

test.each([
  ['touch it', 'done,done'],
  ['ls wrong', 'current,pending'],
])('after `%s`, the answer leaves the plan at %s', async (command, states) => {
  const { conversation, of } = await converse(
    [[...says('1. Do it\n2. Report\n'), ...proposes(command)], says('So.')],
    yes,
  );
  await conversation.send('go');
  expect(
    of('plan')
      .at(-1)
      .steps.map(({ state }) => state)
      .join(),
  ).toBe(states);
});

test('each request extends the one before', async () => {
  const { conversation, ollama } = await converse(
    [proposes('echo 1'), says(''), says('One.'), proposes('echo 2'), says('Two.')],
    yes,
  );
  await conversation.send('first');
  await conversation.send('second');
  expect(ollama.requests).toHaveLength(5);
  for (const [index, later] of ollama.requests.slice(1).entries()) {
    const earlier = ollama.requests[index];
    expect({ ...later, messages: later.messages.slice(0, earlier.messages.length) }).toEqual(earlier);
  }
});

test('the system prompt and the starting tools stay small', async () => {
  const { conversation, ollama } = await converse([says('Hello.')]);
  await conversation.send('hi');
  const [{ messages, tools }] = ollama.requests;
  expect(tools.length).toBeLessThanOrEqual(5);
  expect(Buffer.byteLength(messages[0].content + JSON.stringify(tools))).toBeLessThanOrEqual(2800);
});

test('a stopped reply is marked as cut, for the user and for the model', async () => {
  const stalls = (_, response) => void response.write(chatLine({ content: 'The cause is ' }));
  const { conversation, ollama, of } = await converse([stalls, says('Fine.')]);
  const turn = conversation.send('why');
  await expect.poll(() => of('text')).not.toHaveLength(0);
  conversation.stop();
  expect(await turn).toBe('interrupted');
  expect(of('reply_end')).toEqual([{ type: 'reply_end', cut: true }]);
  await conversation.send('go on');
  expect(ollama.requests[1].messages.at(-2).content).toMatch(/^The cause is\s+\[This reply was cut off/);
});

test('a program that is called as a tool is not run, and the model is shown how to run it', async () => {
  const { conversation, ollama, of } = await converse([calls('mkdir', { path: 'backup' }), says('Sorry.')], yes);
  await conversation.send('go');
  expect(of('proposal')).toEqual([]);
  expect(ollama.requests[1].messages.at(-1).content).toContain('call run_command with {"command": "mkdir ..."}');
});

test('the user hears of calls past the limit of one reply', async () => {
  const many = Array.from({ length: 17 }, (_, n) => calls('read_file', { path: 'a', start_line: n + 1 })).flat();
  const { conversation, of } = await converse([many, says('Done.')], { files: { a: 'line\n'.repeat(20) } });
  await conversation.send('read it');
  expect(of('tool_result')).toHaveLength(16);
  expect(of('notice')).toMatchObject([{ message: 'The model made 17 calls at once. Only the first 16 count.' }]);
});
