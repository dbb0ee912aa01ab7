import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { allFinished } from '../../src/system/unfinished.js';
import { ROOT } from '../support/programs.js';
import { answer, DUCKDUCKGO, HIT, script, site, webTurn } from './services.js';

const search = (query = 'tmux & panes') => ['web_search', { query }];
const FOUND = `<results>\n1. Panes & more\n${HIT}\nSplit a pane\n</results>`;
const CHALLENGE = '<form id="challenge-form"></form>';
const ONLY_SCRIPT = { '/html': answer(202, {}, CHALLENGE), '/lite': 'new' };
const TOKEN = `ghp_${'a1B2'.repeat(9)}`;

test.each([
  ['html', {}, [], ['/html']],
  ['lite after a challenge', { '/html': CHALLENGE }, ['/html'], ['/lite']],
  ['duck-duck-scrape after HTTP 202 and a new layout', ONLY_SCRIPT, ['/html', '/lite'], ['/front', '/d.js']],
])('a search by %s', async (_, broken, failed, worked) => {
  const service = await site({ ...DUCKDUCKGO, ...broken });
  const { results, of } = await webTurn(service, [search(), search('again')]);
  expect(results[0].output).toContain(FOUND);
  expect(of('notice')[0].message).toContain(HIT);
  expect(service.seen[failed.length + worked.length - 1].fields.q).toBe('tmux & panes');
  expect(service.paths()).toEqual([...failed, ...worked, ...worked]);
});

test.each([
  [0, '/lite'],
  [25, '/html'],
])('a route that was saved in version 1, %i hours ago, starts the search at %s', async (hours, path) => {
  const saved = JSON.parse(readFileSync(join(ROOT, 'tests/fixtures/stored/web-search-1.json'), 'utf8'));
  const state = JSON.stringify({ ...saved, since: Date.now() - hours * 3_600_000 });
  const service = await site(DUCKDUCKGO);
  await webTurn(service, [search()], { files: { '.local/state/panemate/web-search.json': state } });
  expect(service.paths()[0]).toBe(path);
});

test('a block is told as a block, and only a page that says so has no results', async () => {
  const blocking = await site({ ...DUCKDUCKGO, ...ONLY_SCRIPT, '/d.js': 'DDG.deep.anomalyDetectionBlock({})' });
  const [failed] = (await webTurn(blocking, [search()])).results;
  expect(failed.status).toBe('error');
  expect(failed.output).toMatch(
    /html: blocked \(HTTP 202\)\nlite: .*expected form\n.*scrape: blocked \(a challenge page\)/,
  );
  expect(failed.output).not.toMatch(/no results/i);

  for (const empty of [
    { ...ONLY_SCRIPT, '/d.js': script([{ t: 'EOF' }]) },
    { '/html': '<p class="no-results"></p>' },
  ]) {
    const { results } = await webTurn(await site({ ...DUCKDUCKGO, ...empty }), [search()]);
    expect(results).toMatchObject([{ status: 'ok', output: expect.stringContaining('found no results') }]);
  }
});

test.each([
  [JSON.stringify({ results: [{ url: HIT, title: 'Panes & more', content: 'Split a pane' }] }), FOUND],
  [JSON.stringify({ results: [], unresponsive_engines: [['brave', 'CAPTCHA']] }), 'blocked or down (brave: CAPTCHA)'],
  [answer(403), 'search.formats lists json'],
])('SearXNG gets every search when it is set (%#)', async (page, expected) => {
  const service = await site({ '/sx/search': page });
  const { results } = await webTurn(service, [search()], { web: `searxng_url = "${service.url}/sx/"` });
  expect(results[0].output).toContain(expected);
  expect(service.seen).toEqual([{ path: '/sx/search', fields: { q: 'tmux & panes', format: 'json' } }]);
});

test('the card shows what is sent, without its secret, and "always" is saved', async () => {
  const service = await site(DUCKDUCKGO);
  const { cards, home } = await webTurn(service, [search(`401 for ${TOKEN}`), search()], { answers: ['allow_always'] });
  const [first, second] = cards();
  expect(first.proposal).toEqual({ kind: 'send', destination: service.host, text: service.seen[0].fields.q });
  expect(first.notes).toContain('1 secret withheld');
  expect(JSON.stringify(service.seen)).not.toContain(TOKEN);
  expect(second.choices).toEqual([]);
  await allFinished();
  expect(readFileSync(join(home, '.local/state/panemate/consents.json'), 'utf8')).toContain(service.host);
});

test('an edited query is the one that is sent', async () => {
  const service = await site(DUCKDUCKGO);
  await webTurn(service, [search()], { answers: [{ choice: 'edit', text: 'mine' }, 'approve'] });
  expect(service.seen.map(({ fields }) => fields.q)).toEqual(['mine']);
});

test.each([
  ['a no', { answers: ['decline'] }, 'declined'],
  ['--yes', { answers: [], flags: { yes: true, mode: 'auto' } }, 'cancelled'],
  ['offline, even with --online', { top: 'offline = true' }, 'refused'],
])('nothing is sent after %s', async (_, options, status) => {
  const service = await site(DUCKDUCKGO);
  for (const step of [search(), ['web_read', { url: `${service.url}/html` }]]) {
    expect((await webTurn(service, [step], structuredClone(options))).results).toMatchObject([{ status }]);
  }
  expect(service.seen).toEqual([]);
});

test('a query past the limit is refused before any card', async () => {
  const { results, cards } = await webTurn(await site(DUCKDUCKGO), [search('a'.repeat(500))]);
  expect(results[0].output).toMatch(/may have 499 characters/);
  expect(cards()).toEqual([]);
});

test('the user gets the first URLs of a search, and the sites of the rest', async () => {
  const urls = ['a', 'b', 'c', 'd', 'e', 'd'].map((name, index) => `https://${name}.example/${index}`);
  const service = await site({
    ...DUCKDUCKGO,
    ...ONLY_SCRIPT,
    '/d.js': script(urls.map((u) => ({ t: 'T', a: 'S', u, i: 'x' }))),
  });
  const { of } = await webTurn(service, [search()]);
  expect(of('notice')[0].message.split('\n').slice(1)).toEqual([
    ...urls.slice(0, 3),
    'and more on d.example, e.example',
  ]);
});
