import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parseOllamaHost } from '../../../src/models/ollama/address.js';
import { DEFAULT_MODEL } from '../../../src/models/ollama/choose.js';
import { OllamaServer } from '../../../src/models/ollama/server.js';
import { ensureModel, REPOSITORIES } from '../../../src/setup/model/get-model.js';
import { serve } from '../../support/loopback.js';
import { scriptedOllama, sendJson } from '../../support/scripted-ollama.js';
import { setupContext } from '../../support/setup.js';

const hash = (kind, content) => createHash(kind).update(content).digest('hex');
const CHATML = 'weights <|im_start|>assistant';
const GGUFS = { 'm-F16.gguf': 'large', 'mmproj-Q4_K_M.gguf': 'eyes', 'm-Q4_K_M.gguf': CHATML };
const SAFETENSORS = { 'model.safetensors': 'weights', 'tokenizer_config.json': CHATML, 'README.md': 'text' };
const REGISTRY_DOWN = { error: 'pull model manifest: dial tcp: no such host' };

/** Answers 403 for any repository that it is not given. */
async function scriptedHub(repositories) {
  const { url } = await serve((request, response) => {
    const [, repository, name] = /^(?:\/api\/models)?\/([^/]+\/[^/]+)\/\w+\/main\/?(.*)/.exec(request.url);
    const files = repositories[repository];
    if (!files) return response.writeHead(403).end();
    if (name) return response.end(files[name]);
    const tree = Object.entries(files).map(([path, content]) => ({
      path,
      size: content.length,
      oid: hash('sha1', `blob ${content.length}\0${content}`),
      lfs: path.endsWith('.json') ? undefined : { oid: hash('sha256', content) },
    }));
    sendJson(response, 200, tree);
  });
  return url;
}

test('one bar covers all the layers of a pull', async () => {
  const steps = [
    { status: 'pulling aa', total: 900, completed: 900 },
    { status: 'pulling bb', total: 100 },
    { status: 'verifying sha256 digest' },
    { status: 'success' },
  ];
  const { url } = await serve((request, response) => {
    if (request.url === '/api/show') return sendJson(response, 404, { error: 'model not found' });
    response.end(steps.map((step) => `${JSON.stringify(step)}\n`).join(''));
  });
  const context = setupContext();
  const shown = [];
  context.guide.progress = (step, bytes) => shown.push(bytes ?? step);
  await ensureModel(new OllamaServer(parseOllamaHost(url)), 'one:1b', context);
  expect(shown).toEqual([{ done: 900, total: 900 }, { done: 900, total: 1000 }, 'Checking one:1b']);
});

async function getModel({ pullEnds = { status: 'success' }, hub = {}, named, download, accepts, version = '0.24.0' }) {
  const seen = { pulls: [], blobs: {}, creates: [] };
  const { url } = await serve(async (request, response) => {
    const body = await text(request);
    const [, action, digest] = /^\/api\/(\w+)\/?(.*)/.exec(request.url);
    if (action === 'version') return sendJson(response, 200, { version });
    if (action === 'tags') return sendJson(response, 200, { models: [] });
    if (action === 'show' || request.method === 'HEAD') return sendJson(response, 404, { error: 'model not found' });
    if (action === 'blobs') seen.blobs[digest] = body;
    else seen[`${action}s`].push(JSON.parse(body));
    response.end(`{"status":"working"}\n${JSON.stringify(action === 'pull' ? pullEnds : { status: 'success' })}\n`);
  });
  const context = setupContext({ accepts, download: { huggingface_url: await scriptedHub(hub), ...download } });
  const failure = await ensureModel(new OllamaServer(parseOllamaHost(url)), named, context).catch((e) => e.message);
  return { ...seen, failure, told: context.told.join('\n'), home: context.home };
}

test('says nothing when Ollama has a chat model', async () => {
  const context = setupContext();
  await ensureModel(new OllamaServer(parseOllamaHost((await scriptedOllama()).url)), undefined, context);
  expect(context.told).toEqual([]);
});

test("pulls the default from Ollama's registry", async () => {
  expect(await getModel({})).toMatchObject({ pulls: [{ name: DEFAULT_MODEL }], creates: [], failure: undefined });
});

test('the ollama package prints nothing, also when Ollama refuses in plain text', async () => {
  const spies = ['log', 'warn', 'error'].map((name) => vi.spyOn(console, name));
  onTestFinished(() => vi.restoreAllMocks());
  const { url } = await serve((request, response) =>
    request.url === '/api/show'
      ? sendJson(response, 404, { error: 'model not found' })
      : response.writeHead(500).end('no'),
  );
  await expect(ensureModel(new OllamaServer(parseOllamaHost(url)), 'one:1b', setupContext())).rejects.toThrow(
    'HTTP 500',
  );
  expect(spies.flatMap(({ mock }) => mock.calls)).toEqual([]);
});

test('gets nothing when the offer is declined, and says how to do it by hand', async () => {
  const { pulls, failure } = await getModel({ accepts: false });
  expect([pulls, failure]).toEqual([[], expect.stringContaining(`ollama pull ${DEFAULT_MODEL}`)]);
});

test('falls back to Hugging Face, and imports one GGUF with a tool template', async () => {
  const { creates, blobs, told, home } = await getModel({ pullEnds: REGISTRY_DOWN, hub: { [REPOSITORIES[0]]: GGUFS } });
  const digest = `sha256:${hash('sha256', CHATML)}`;
  expect(blobs).toEqual({ [digest]: CHATML });
  expect(creates).toMatchObject([{ files: { 'm-Q4_K_M.gguf': digest }, template: expect.stringContaining('.Tools') }]);
  expect(told).toMatch(/no such host.*Trying Hugging Face\.\nqwen3-4b-instruct-2507:latest is ready/);
  expect(readdirSync(join(home, '.cache/panemate/downloads'))).toEqual([]);
});

test('with the source set, skips the registry and goes down the list past refused repositories', async () => {
  const { pulls, creates, told } = await getModel({
    download: { source: 'huggingface' },
    hub: { 'HuggingFaceTB/SmolLM2-1.7B-Instruct': SAFETENSORS },
  });
  expect([pulls, Object.keys(creates[0].files)]).toEqual([[], ['tokenizer_config.json', 'model.safetensors']]);
  expect(told.match(/HTTP 403.*a weaker model/g)).toHaveLength(2);
});

test('an Ollama that cannot convert safetensors is given only GGUF files, and nothing is downloaded in vain', async () => {
  const hub = { 'Qwen/Qwen2.5-Coder-1.5B-Instruct': SAFETENSORS, 'HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF': GGUFS };
  const { creates } = await getModel({ version: '0.40.4', download: { source: 'huggingface' }, hub });
  expect(creates).toMatchObject([
    { model: 'smollm2-1.7b-instruct:latest', files: { 'm-Q4_K_M.gguf': expect.any(String) } },
  ]);
  expect(creates[0].quantize).toBeUndefined();
  const named = await getModel({ version: '0.40.4', download: { huggingface_model: Object.keys(hub)[0] }, hub });
  expect([named.blobs, named.failure]).toEqual([{}, expect.stringMatching(/only safetensors.*GGUF/)]);
});

test('a model that is not ChatML keeps its own template', async () => {
  const { creates } = await getModel({
    download: { huggingface_model: 'a/B' },
    hub: { 'a/B': { 'b.gguf': '[INST]' } },
  });
  expect(creates).toEqual([{ model: 'b:latest', files: expect.anything(), stream: true }]);
});

test.each([
  ['the source is the registry', { download: { source: 'ollama' } }, /no such host/],
  ['the user named another model', { named: 'mistral:7b' }, /could not pull mistral:7b/],
  ['the named repository is refused', { download: { huggingface_model: 'a/b' } }, /HTTP 403.*huggingface_model/],
  ['the repository is misnamed', { download: { huggingface_model: '../b' } }, /not the name of a repository/],
])('takes no other model when %s', async (_, choices, expected) => {
  const { creates, failure } = await getModel({
    pullEnds: REGISTRY_DOWN,
    hub: { [REPOSITORIES[0]]: GGUFS },
    ...choices,
  });
  expect([creates, failure]).toEqual([[], expect.stringMatching(expected)]);
});

test('with `offline` on, a missing model is not offered, and one that is there will do', async () => {
  const context = setupContext({ offline: true });
  const serverAt = ({ url }) => new OllamaServer(parseOllamaHost(url));
  await expect(ensureModel(serverAt(await scriptedOllama([])), 'absent', context)).rejects.toThrow(/`offline`/);
  await ensureModel(serverAt(await scriptedOllama([])), undefined, context);
  expect(context.told).toEqual([]);
});
