import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { connectModel } from '../../src/models/connect.js';
import { geminiAsOpenAi, nvidia, openRouter } from '../support/openai-variants.js';
import { ANTHROPIC_SIGNATURE } from '../support/scripted-anthropic.js';
import { GEMINI_SIGNATURE, gemini } from '../support/scripted-gemini.js';
import { proposes, says } from '../support/scripted-ollama.js';
import { chunkEvent } from '../support/scripted-openai.js';
import { ending, fails, KEY } from '../support/scripted-service.js';
import { afterCall, chat, connected, never, request, user } from './providers.js';

const raw = (text) => (_body, response) => response.writeHead(200, { 'content-type': 'text/event-stream' }).end(text);
const commandsOf = ({ end }) => end.calls.map(({ args }) => args.command);

describe('Gemini', () => {
  const signaturesIn = ({ contents }) =>
    contents.flatMap(({ parts }) => parts.flatMap((part) => part.thoughtSignature ?? []));

  test('a signature goes back to the model that made it, and to no other', async () => {
    const { model, server, surroundings } = await connected('gemini', [proposes('ls'), says('a'), says('b')]);
    const history = afterCall(await chat(model));
    await chat(model, history);
    await chat(await connectModel({ provider: 'gemini', model: 'gemini-pro-latest' }, surroundings, never), history);
    expect(server.requests.map(signaturesIn)).toEqual([[], [GEMINI_SIGNATURE], ['skip_thought_signature_validator']]);
  });

  test('a signature that is refused is left out from then on', async () => {
    const { model, server } = await connected('gemini', [proposes('ls'), says('a'), says('b')]);
    const first = await chat(model);
    first.end.signature = first.end.signature.replace(GEMINI_SIGNATURE, 'c3RhbGU=');
    expect([(await chat(model, afterCall(first))).text, (await chat(model, afterCall(first))).text]).toEqual([
      'a',
      'b',
    ]);
    expect(server.requests).toHaveLength(4);
  });

  test('a limit by the minute is waited out for as long as the body says', async () => {
    const details = [
      { violations: [{ quotaId: 'GenerateRequestsPerMinutePerProjectPerModel' }] },
      { retryDelay: '37s' },
    ];
    const { model } = await connected('gemini', [
      fails(429, gemini.error(429, 'You exceeded your current quota.', details)),
    ]);
    const stop = new AbortController();
    const before = Date.now();
    const { of } = await chat(model, request, {
      signal: stop.signal,
      onEvent: ({ type }) => type === 'countdown' && stop.abort(),
    });
    expect(of('countdown')[0].untilMs).toBeGreaterThanOrEqual(before + 37_000);
  });

  test('a blocked prompt is named, and a malformed call is a problem for the model', async () => {
    const blocked = raw('data: {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}\n\n');
    const { model } = await connected('gemini', [blocked, ending('MALFORMED_FUNCTION_CALL')]);
    expect((await chat(model)).error.message).toContain('blocked the reply (PROHIBITED_CONTENT)');
    expect((await chat(model)).end).toMatchObject({ calls: [], problems: [{ kind: 'unreadable' }] });
  });

  test('a reply that reaches the limit of one request goes on, or ends as too long', async () => {
    const candidate = {
      content: { parts: [{ text: 'One, ' }] },
      finishReason: 'CONTINUATION',
      continuationToken: 'dA==',
    };
    const resumable = raw(`data: ${JSON.stringify({ candidates: [candidate] })}\n\n`);
    const { model } = await connected('gemini', [resumable, says('two.'), ending('CONTINUATION', says('Half'))]);
    expect(await chat(model)).toMatchObject({ text: 'One, two.', end: { reason: 'stop' } });
    expect(await chat(model)).toMatchObject({ text: 'Half', end: { reason: 'length' } });
  });

  test("the SDK's own variables neither redirect it nor make it talk", async () => {
    for (const name of ['GEMINI_API_KEY', 'GOOGLE_API_KEY', 'GOOGLE_GENAI_USE_VERTEXAI']) vi.stubEnv(name, 'true');
    const warn = vi.spyOn(console, 'warn');
    onTestFinished(() => void vi.unstubAllEnvs().restoreAllMocks());
    expect((await chat((await connected('gemini', [says('ok')])).model)).text).toBe('ok');
    expect(warn).not.toHaveBeenCalled();
  });
});

describe('Anthropic', () => {
  test('the prompt, this request and the one before are marked for the cache, and thinking goes back signed', async () => {
    const { model, server } = await connected('anthropic', [[{ thinking: 'Hm.' }, ...proposes('ls')], says('ok')]);
    await chat(model, afterCall(await chat(model)));
    const [before, after] = server.requests;
    const cached = { cache_control: { type: 'ephemeral' } };
    expect(after.system).toEqual([{ type: 'text', text: 'Be brief.', ...cached }]);
    expect(after.messages[0]).toEqual(before.messages[0]);
    expect(after.messages).toMatchObject([
      { content: [cached] },
      { content: [{ type: 'thinking', thinking: 'Hm.', signature: ANTHROPIC_SIGNATURE }, { type: 'tool_use' }] },
      { content: [{ type: 'tool_result', ...cached }] },
    ]);
  });

  test('half of a surrogate pair is not sent', async () => {
    const { model, server } = await connected('anthropic', [says('ok')]);
    await chat(model, { ...request, messages: [user('cut \ud83d')] });
    expect(server.requests[0].messages[0].content[0].text).toBe('cut \ufffd');
  });
});

describe('OpenAI-compatible servers', () => {
  const streamed = (...deltas) => raw(deltas.map((delta) => chunkEvent(delta)).join('') + chunkEvent({}, 'tool_calls'));
  const piece = (fields, args, name = 'run_command') => ({
    tool_calls: [{ ...fields, function: { name, arguments: args } }],
  });
  const [A, B] = ['{"command":"a"}', '{"command":"b"}'];

  test.each([
    ['all with index 0', [piece({ index: 0, id: 'x' }, A), piece({ index: 0, id: 'y' }, B)]],
    ['with no index', [piece({ id: 'x' }, '{"command":'), piece({}, '"a"}', null), piece({ id: 'y' }, B)]],
    [
      'with the name on each piece',
      [piece({ index: 0, id: 'x' }, '{"command":'), piece({ index: 0, id: 'x' }, '"a"}'), piece({ index: 1 }, B)],
    ],
    ['interleaved', [piece({ index: 0 }, '{"command":'), piece({ index: 1 }, B), piece({ index: 0 }, '"a"}', null)]],
    ['as objects', [piece({ index: 0 }, { command: 'a' }), piece({ index: 1 }, { command: 'b' })]],
  ])('calls that come %s', async (_, deltas) => {
    expect(commandsOf(await chat((await connected('team-openai', [streamed(...deltas)])).model))).toEqual(['a', 'b']);
  });

  test.each(['{"command":"rm -rf ./bui', '{"command":"rm -rf ./build"'])(
    'arguments that stop at %s are not run',
    async (args) => {
      const { end } = await chat((await connected('openrouter', [streamed(piece({ index: 0 }, args))])).model);
      expect(end.calls).toEqual([]);
      expect(end.problems).toHaveLength(1);
    },
  );

  test('a line that is no JSON breaks the reply', async () => {
    const broken = raw(`${chunkEvent({ content: 'a' })}data: {"choi\n\n${chunkEvent({}, 'stop')}`);
    expect((await chat((await connected('openai', [broken])).model)).error.kind).toBe('reply_cut');
  });

  test("Mistral's typed parts are thinking and text", async () => {
    const parts = [
      { type: 'thinking', thinking: [{ type: 'text', text: 'Hm.' }] },
      { type: 'text', text: 'Yes.' },
    ];
    const { model, server } = await connected('mistral', [streamed({ content: parts })]);
    expect(await chat(model)).toMatchObject({ thinking: 'Hm.', text: 'Yes.' });
    expect(server.requests[0]).not.toHaveProperty('stream_options');
  });

  test("OpenRouter's reasoning details go back whole", async () => {
    const detail = (fields) => ({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...fields }] });
    const first = streamed(
      detail({ text: 'Let me ' }),
      detail({ text: 'look.' }),
      detail({ signature: 's' }),
      piece({ index: 0 }, A),
    );
    const { model, server } = await connected('openrouter', [first, says('ok')]);
    await chat(model, afterCall(await chat(model)));
    expect(server.requests[1].messages[2]).toMatchObject(detail({ text: 'Let me look.', signature: 's' }));
  });

  test.each([
    ['tools param requires --jinja flag', (body) => !body.tools && body.messages[0].content.includes('run_command')],
    ['"auto" tool choice requires --enable-auto-tool-choice', (body) => !body.tools],
    ['Function tools with reasoning_effort are not supported', (body) => body.reasoning_effort === 'none'],
    ['Unknown field: stream_options', (body) => !body.stream_options],
    [
      "'max_tokens' is not supported. Use 'max_completion_tokens' instead.",
      (body) => body.max_completion_tokens && !body.max_tokens,
    ],
    ['max_tokens is too large: 16384.', (body) => body.max_tokens === 4096],
  ])('gives way to "%s", once and for good', async (words, isMended) => {
    const { model, server } = await connected('openrouter', [fails(400, words), says('a'), fails(400, words)]);
    expect((await chat(model)).text).toBe('a');
    expect((await chat(model)).error.message).toContain('HTTP 400');
    expect(server.requests.map((body) => Boolean(isMended(body)))).toEqual([false, true, true]);
  });
});

describe("Gemini in OpenAI's format", () => {
  const connect = (replies) => connected('team-openai', replies, { variant: geminiAsOpenAi });
  const signaturesIn = ({ messages }) =>
    messages.flatMap(({ tool_calls = [] }) => tool_calls.map((call) => call.extra_content?.google.thought_signature));

  test('calls with no index or id stay apart, and the signature goes back on the first', async () => {
    const { model, server } = await connect([[...proposes('ls'), ...proposes('pwd')], says('ok')]);
    const first = await chat(model);
    expect(commandsOf(first)).toEqual(['ls', 'pwd']);
    expect((await chat(model, afterCall(first))).text).toBe('ok');
    expect(server.requests.map(signaturesIn)).toEqual([[], [GEMINI_SIGNATURE, undefined]]);
    expect(server.requests[1].messages[2]).not.toHaveProperty('extra_content');
  });

  test.each([
    ["another model's call", () => undefined],
    ['a void signature', (signature) => signature.replace(GEMINI_SIGNATURE, 'c3RhbGU=')],
  ])('%s gets the stand-in', async (_, spoil) => {
    const { model, server } = await connect([proposes('ls'), says('ok')]);
    const first = await chat(model);
    first.end.signature = spoil(first.end.signature);
    expect((await chat(model, afterCall(first))).text).toBe('ok');
    expect(signaturesIn(server.requests.at(-1))).toEqual(['skip_thought_signature_validator']);
  });

  test('a malformed call is a problem for the model, also behind OpenRouter, and a block is named', async () => {
    const choice = { delta: {}, finish_reason: 'error', native_finish_reason: 'MALFORMED_FUNCTION_CALL' };
    const routed = raw(`data: ${JSON.stringify({ choices: [choice] })}\n\n`);
    const { model } = await connect([
      ending('function_call_filter: MALFORMED_FUNCTION_CALL'),
      routed,
      ending('blocked'),
    ]);
    const lost = { end: { calls: [], problems: [{ kind: 'unreadable' }] } };
    expect([await chat(model), await chat(model)]).toMatchObject([lost, lost]);
    expect((await chat(model)).error.message).toContain('blocked the reply (content_filter: SAFETY)');
  });
});

describe('refusals', () => {
  const errorOf = async (provider, reply) =>
    (await chat((await connected(provider, [reply], { retries: false })).model)).error;
  const asSuccess = (body) => (_body, response) =>
    response.setHeader('content-type', 'application/json').end(JSON.stringify(body));

  test.each([
    'Trying to keep the first 111490 tokens when context the overflows. However, the model is loaded with context length of only 32768 tokens, which is not enough.',
    'The number of tokens to keep from the initial prompt is greater than the context length.',
    'Cannot truncate prompt with n_keep (15028) >= n_ctx (7424)',
  ])('LM Studio overflows with "%s", as a status or as an event', async (message) => {
    const event = raw(`event: error\ndata: ${JSON.stringify({ error: { message }, message })}\n\n`);
    for (const reply of [fails(400, { error: message }), event]) {
      expect((await errorOf('team-openai', reply)).kind).toBe('context_overflow');
    }
  });

  test.each([
    ['team-openai', asSuccess({ error: 'Unexpected endpoint or method. (POST /chat/completions)' }), /ends in \/v1/],
    ['nvidia', nvidia.retired('a/b'), /has no model.*end of life.*panemate models nvidia/],
    ['openrouter', asSuccess(openRouter.error(502, 'Upstream is down')), /HTTP 502: Upstream is down/],
    [
      'openrouter',
      openRouter.passesOn(429, 'Chutes', 'Rate-limited upstream.'),
      /error; Chutes: Rate-limited upstream\)/,
    ],
    ['openrouter', openRouter.passesOn(400, 'Groq', `{"error":{"message":"Bad ${KEY}"}}`), /; Groq: Bad \[key\]\)/],
    ['openrouter', openRouter.passesOn(400, 'Groq', { error: { message: 'No tools' } }), /; Groq: No tools\)/],
    ['openrouter', openRouter.passesOn(502, 'Groq', '<html>Bad gateway</html>'), /error; Groq\)/],
    [
      'openrouter',
      fails(403, openRouter.error(403, 'It requires moderation', { reasons: ['violence'], provider_name: 'OpenAI' })),
      /blocked the reply \(It requires moderation; OpenAI: violence\)/,
    ],
  ])('%s gives its true reason (%#)', async (provider, reply, message) => {
    expect((await errorOf(provider, reply)).message).toMatch(message);
  });

  test("OpenRouter's 402 is waited out when it names a wait", async () => {
    const { model } = await connected('openrouter', [fails(402, 'In flight.', { 'retry-after': '0' }), says('ok')]);
    expect((await chat(model)).text).toBe('ok');
  });
});
