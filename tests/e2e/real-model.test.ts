import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { startPanemate } from '../support/cli.js';
import { testHome } from '../support/home.js';
import { serve } from '../support/loopback.js';
import { missing } from '../support/programs.js';
import { realOllama } from '../support/real-ollama.js';

/** The same short reply each time. One thread, since two crawl on a busy machine. */
const STEADY = { temperature: 0, num_predict: 80, num_thread: 1 };
const PETS = { dog: 'Biscuit', horse: 'Waffle', rabbit: 'Pepper' };

const parseLines = (lines) => lines.split('\n').filter(Boolean).map(JSON.parse);
const textOf = (events) => events.map((event) => (event.type === 'text' ? event.text : '')).join('');
const objectOf = (properties) => ({ type: 'object', properties, required: Object.keys(properties) });

/**
 * `ask --json` on the real model, through a relay that adds STEADY to each chat request. A model this weak cannot be
 * left free, so `formats` holds a JSON schema for each reply, which leaves it one right choice and some wrong ones.
 * With an `alias`, panemate knows the model by that name.
 */
async function askRealModel(args, { files, formats = [], alias } = {}) {
  const ollama = await realOllama();
  const replies = [];
  const { url } = await serve(async (request, response) => {
    // The random name of the folder could tip so weak a model.
    const body = JSON.parse((await text(request)).replaceAll(home, '/home/me') || 'null');
    if (alias && body?.model === alias) body.model = ollama.model;
    const isChat = request.url === '/api/chat';
    const wantsReply = isChat && body.messages.length > 0 && body.options?.num_predict !== 1;
    if (isChat) body.options = { ...body.options, ...STEADY, ...(!wantsReply && { num_predict: 1 }) };
    if (wantsReply) body.format = formats[replies.length] ?? formats.at(-1);
    const answer = await fetch(ollama.url + request.url, {
      method: request.method,
      body: body && JSON.stringify(body),
    });
    const lines = await answer.text();
    if (wantsReply) replies.push({ request: body, lines: parseLines(lines) });
    response.writeHead(answer.status).end(alias ? lines.replaceAll(ollama.model, alias) : lines);
  });
  const { home, env } = testHome(files);
  const options = { env: { ...env, OLLAMA_HOST: url }, cwd: home };
  const { stdout, status } = await startPanemate(['ask', '--json', ...args], options).ended;
  return { status, events: parseLines(stdout), replies, model: ollama.model };
}

describe.skipIf(missing('ollama'))('the real Ollama with SmolLM2-135M', () => {
  test('is found with no settings, and answers', async () => {
    const { status, events, replies, model } = await askRealModel(['--dry-run', 'What is the capital of France?'], {
      formats: [{ enum: ['Rome', 'Paris', 'Madrid'].map((city) => `The capital of France is ${city}.`) }],
    });
    expect([status, events.at(-1)]).toEqual([0, { type: 'done', reason: 'complete' }]);
    expect(replies).toMatchObject([{ request: { model } }]);
    expect(textOf(events)).toContain('Paris');
  });

  // The pet differs, so that a model that never saw the request or the output cannot pass both by its liking for one.
  test.for([
    { calls: 'written as text', pet: 'dog', lastRole: 'user', protocol: 'blocks' },
    // Under another family's name it gets Ollama's own tool calls, by the template that it was imported with.
    { calls: 'native', pet: 'horse', lastRole: 'tool', protocol: 'native', alias: 'tiny:latest' },
  ])(
    "runs the model's command and shows it the output, with calls $calls",
    async ({ pet, lastRole, protocol, alias }) => {
      const [name, command] = [PETS[pet], `cat ${pet}.txt`];
      const commands = Object.keys(PETS).map((kind) => `cat ${kind}.txt`);
      const call = objectOf({ name: { enum: ['run_command'] }, arguments: objectOf({ command: { enum: commands } }) });
      const pets = Object.entries(PETS).map(([kind, called]) => [`${kind}.txt`, `My ${kind} is called ${called}.\n`]);
      const settings = { '.config/panemate/config.toml': `ollama.protocol = "${protocol}"` };
      // With no tool that reads files, the request does not bring the file's text along.
      const args = ['--yes', '--tools', 'run_command', `Run this command: ${command}\nWhat is my ${pet} called?`];
      const { status, events, replies } = await askRealModel(args, {
        files: { ...Object.fromEntries(pets), ...settings },
        alias,
        formats: [call, { enum: Object.values(PETS).map((choice) => `My ${pet} is called ${choice}.`) }],
      });
      expect(events.filter(({ type }) => type.startsWith('tool_'))).toMatchObject([
        { type: 'tool_call', name: 'run_command', args: { command } },
        { type: 'tool_result', status: 'ok', output: expect.stringContaining(name) },
      ]);
      expect([status, textOf(events)]).toEqual([0, expect.stringContaining(name)]);
      expect(replies[1].request.messages.at(-1)).toMatchObject({
        role: lastRole,
        content: expect.stringContaining(name),
      });
      const streamed = replies[1].lines.map(({ message }) => message.content).join('');
      expect(textOf(events).trim()).toBe(streamed.trim());
    },
  );
});
