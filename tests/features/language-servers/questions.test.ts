import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { questionIn } from '../../../src/features/language-servers/questions.js';
import { parseName } from '../../../src/lsp/symbols.js';
import { lastMessage } from '../../support/cli.js';
import { says } from '../../support/scripted-ollama.js';
import { inProject } from './support.js';

test.each([
  ['where is total defined?', { name: 'total', wantsUses: false, isAll: true }],
  ['Who calls `Cart.total()` in this project?', { name: 'Cart.total', wantsUses: true, isAll: true }],
  ['show me all references to größe', { name: 'größe', wantsUses: true, isAll: true }],
  ['where is load_config defined and used', { name: 'load_config', wantsUses: true, isAll: true }],
  ['where do we use the Cart class, and why?', { name: 'Cart', wantsUses: true, isAll: false }],
  ['what uses port 80', undefined],
  ['show the usage of disk', undefined],
  ['where is it defined', undefined],
  ['where is my key', undefined],
])('the question in %j', (request, asked) => {
  expect(questionIn(request)).toEqual(asked);
});

test.each([
  ['def total', { name: 'total' }],
  ['self.total()', { name: 'total' }],
  ['`shop.Cart::total`', { name: 'total', owner: 'Cart' }],
  ['a.*b', undefined],
])('the name in %j', (text, symbol) => {
  expect(parseName(text)).toEqual(symbol);
});

const PROJECT = {
  'tsconfig.json': '{"compilerOptions": {"types": [], "lib": ["es5"]}}',
  'cart.ts': 'export function sumOf(price: number) {\n  return price;\n}\n',
  'main.ts': "import { sumOf } from './cart';\nsumOf(2);\n// sumOf\n",
};
const FOUND = [
  'Defined at cart.ts:1: export function sumOf(price: number) {',
  'Used on 2 lines:',
  "main.ts:1: import { sumOf } from './cart';",
  'main.ts:2: sumOf(2);',
].join('\n');

test('a large model is given the answer as a fact, and the tool', async () => {
  const { conversation, ollama } = await inProject(PROJECT);
  await conversation.send('who calls sumOf?');
  expect(lastMessage(ollama.requests[0])).toContain(FOUND);
  expect(ollama.requests[0].tools.map((tool) => tool.function.name)).toContain('find_symbol');
});

const models = [{ name: 'small:3b', show: { model_info: { 'general.parameter_count': 3e9 } } }];
const replies = [says('```ts\nexport function sumOf(price: number, tax: number) {\n  return price + tax;\n}\n```')];

test('an edit that brought errors is not committed', async () => {
  const { conversation, cwd, of, cards } = await inProject(PROJECT, { models, replies });
  execFileSync('git', ['init', '-q'], { cwd });
  await conversation.send('in cart.ts, add a parameter tax to sumOf and commit it');
  expect(of('text').at(-1).text).toBe('Nothing is committed, because of the new errors.');
  expect(cards().at(-1).proposal.kind).toBe('edit');
});

test('a small model is spared a plain question, and hears of the errors of its edit', async () => {
  const { conversation, ollama, of, notices } = await inProject(PROJECT, { models, replies });
  await conversation.send('who calls sumOf?');
  expect([ollama.requests, of('text').at(-1).text]).toEqual([[], `\`\`\`text\n${FOUND}\n\`\`\``]);

  await conversation.send('in cart.ts, add a parameter tax to sumOf');
  expect(notices().at(-1)).toMatch(/^The edit brought a new error:\nmain\.ts:2: Expected 2 arguments/);
  expect(of('text').at(-1).text).toMatch(/^Edited cart\.ts\. But the code has new errors/);
  await conversation.send('thanks');
  expect(JSON.stringify(ollama.requests.at(-1))).toContain('main.ts:2: Expected 2 arguments');
  expect(JSON.stringify(ollama.requests)).not.toContain('find_symbol');
});
