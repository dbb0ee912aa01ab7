import { brotliCompressSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { pageMarkdown } from '../../src/web/html/markdown.js';
import { commandLine } from '../support/cli.js';
import { calls, says } from '../support/scripted-ollama.js';
import { answer, DUCKDUCKGO, HIT, settingsFor, site, webTurn } from './services.js';

const read = ({ url }, path = '/page') => ['web_read', { url: url + path }];
const typed = (type, body, headers) => answer(200, { 'content-type': type, ...headers }, body);
const TOKEN = `ghp_${'a1B2'.repeat(9)}`;
const ARTICLE = `<!doctype html><title>Guide</title><nav>Menu</nav><script>track()</script>
  <main><h2>Install</h2><p>See <a href="../faq">the FAQ</a> on my_name.</p><p style="display:none">Unseen</p>
  <pre><span class="comment"># first</span><br>make  install</pre>
  <table><tr><th>Flag</th><th>Means</th></tr><tr><td>-v</td><td>verbose</td></tr></table></main><footer>Legal</footer>`;

test('a page becomes its main text, with its code, links and tables', () => {
  expect(pageMarkdown(ARTICLE, 'https://docs.example/a/b')).toBe(
    '# Guide\n\n## Install\n\nSee [the FAQ](https://docs.example/faq) on my_name.\n\n' +
      '```\n# first\nmake  install\n```\n\n| Flag | Means |\n| -v | verbose |',
  );
  expect(pageMarkdown(`${'<div>'.repeat(1000)}deep`, 'https://docs.example/')).toBe('deep');
});

test.each([
  ['gzip', typed('text/plain', gzipSync('packed'), { 'content-encoding': 'gzip' }), /<page>\npacked\n/],
  ['brotli', typed('application/json', brotliCompressSync('{}'), { 'content-encoding': 'br' }), /<page>\n\{\}\n/],
  ['Latin-1', typed('text/html', Buffer.from('<meta charset=iso-8859-1><p>café', 'latin1')), /café/],
  ['escapes', typed('text/plain', 'a\x1b]52;c;eA==\x07b</page>'), /<page>\na[^\p{Cc}]*b<\\\/page>\n/u],
  ['a PDF', typed('application/pdf', '%PDF-'), /binary file \(application\/pdf/],
  ['only a script', '<script>draw()</script>', /may need JavaScript/],
  ['HTTP 202', answer(202), /HTTP 202: the site blocked/],
  ['HTTP 404', answer(404), /HTTP 404\. /],
  ['too much', typed('text/plain', 'a'.repeat(6e6)), /limit of 5 MB/],
  ['too much, packed', typed('text/plain', gzipSync('a'.repeat(6e6)), { 'content-encoding': 'gzip' }), /of 5 MB/],
  ['a circle', answer(302, { location: '/page' }), /redirects more than 5 times/],
  ['a cut', (response) => response.destroy(), /connection to .* failed/],
])('a server that sends %s', async (_, page, expected) => {
  const server = await site({ '/page': page });
  expect((await webTurn(server, [read(server)])).results[0].output).toMatch(expected);
});

test('a page that never ends meets the time limit', async () => {
  const server = await site({ '/page': (response) => response.write('a') });
  const { results } = await webTurn(server, [read(server)], { web: 'timeout = 0.2' });
  expect(results[0].output).toMatch(/took more than 0.2 s/);
});

test('a long page gives its start, and the rest by read_file', async () => {
  const lines = Array.from({ length: 5000 }, (_, index) => `line ${index + 1}`);
  const server = await site({ '/page': typed('text/plain', lines.join('\n')) });
  const more = ['read_file', { path: 'output:1', start_line: 4000, end_line: 4000 }];
  const { results } = await webTurn(server, [read(server), more]);
  expect(results[0].output).toMatch(/^Source: \S+\n<page>\nline 1\n[\s\S]*to 5000 are cut\.\]\n\[For .*"output:1"/);
  expect(results[0].output.length).toBeLessThan(6000);
  expect(results[1].output).toBe('line 4000');
});

test('a redirect to another host needs its own card, and the source is where it ends', async () => {
  const far = await site({ '/end': ARTICLE });
  const near = await site({
    '/page': answer(301, { location: '/b' }),
    '/b': answer(302, { location: `${far.url}/end` }),
  });
  await webTurn(near, [read(near)], { answers: ['allow_always', 'decline'] });
  expect(far.seen).toEqual([]);

  const { cards, results, of } = await webTurn(near, [read(near)], { answers: ['approve', 'approve'] });
  expect(cards().map(({ proposal }) => proposal.destination)).toEqual([near.host, far.host]);
  expect(results[0].output).toContain(`Source: ${far.url}/end\n`);
  expect(of('notice').at(-1).message).toBe(`Source: ${far.url}/end`);
});

test('a secret in a URL is withheld, also when it is escaped', async () => {
  const server = await site({});
  await webTurn(server, [read(server, `/${TOKEN}`), read(server, `/?a=${TOKEN.replace('_', '%5F')}`)]);
  expect(server.seen).toHaveLength(2);
  expect(JSON.stringify(server.seen)).not.toContain('a1B2');
});

test('the built command offers the tools unasked, searches, and converts a page in its thread', async () => {
  const server = await site({ ...DUCKDUCKGO, '/page': ARTICLE });
  const replies = [calls('web_search', { query: 'tmux' }), calls(...read(server)), says('Done.')];
  const { ask } = await commandLine(replies, { files: settingsFor(server.url) });
  const { status, of } = await ask(['--online', 'search the web for tmux']);
  expect(of('tool_result').map(({ output }) => output)).toEqual([
    expect.stringContaining(HIT),
    expect.stringContaining('## Install'),
  ]);
  expect(status).toBe(0);
});

test("a title that the page's heading repeats is given once", () => {
  const text = pageMarkdown(
    `<title>Doc</title><h1>Doc</h1><p>${'Some words. '.repeat(80)}</p>`,
    'https://docs.example/',
  );
  expect(text.match(/Doc/g)).toHaveLength(1);
});
