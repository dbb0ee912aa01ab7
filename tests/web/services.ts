import { text } from 'node:stream/consumers';
import { converse } from '../support/conversation.js';
import { serve } from '../support/loopback.js';
import { calls, says } from '../support/scripted-ollama.js';

export const HIT = 'https://docs.example/tmux?a=1&b=2';
const WRAPPED = `//duckduckgo.com/l/?uddg=${encodeURIComponent(HIT)}&amp;rut=1`;

export const script = (results) => `DDG.pageLayout.load('d',${JSON.stringify(results)});DDG.duckbar.load('images');`;

/** DuckDuckGo's four pages, in the forms that other open clients read. */
export const DUCKDUCKGO = {
  '/front': '<script>vqd="4-123"</script>',
  '/d.js': script([{ t: 'Panes &amp; more', a: 'Split a <b>pane</b>', u: HIT, i: 'docs.example' }, { n: '/d.js?s=1' }]),
  '/html': `<div id="links">
    <div class="result result--ad"><a class="result__a" href="https://ads.example/">Buy</a></div>
    <div class="result web-result"><h2><a class="result__a" href="${WRAPPED}">Panes &amp; more</a></h2>
    <a class="result__snippet">Split a <b>pane</b></a></div></div>`,
  '/lite': `<table><tr class="result-sponsored"><td><a class="result-link" href="https://ads.example/">Buy</a></td></tr>
    <tr><td><a class="result-link" href="${WRAPPED}">Panes &amp; more</a></td></tr>
    <tr><td class="result-snippet">Split a <b>pane</b></td></tr></table>`,
};

export const answer =
  (status, headers = {}, body = '') =>
  (response) =>
    response.writeHead(status, headers).end(body);

/** A site on loopback. A page is HTML, or a function of the response. `seen` holds the requests. */
export async function site(pages) {
  const seen = [];
  const { url, port } = await serve(async (request, response) => {
    const { pathname, search } = new URL(request.url, 'http://site');
    seen.push({ path: pathname, fields: Object.fromEntries(new URLSearchParams((await text(request)) || search)) });
    const page = pages[pathname] ?? answer(404);
    (typeof page === 'function' ? page : answer(200, { 'content-type': 'text/html' }, page))(response);
  });
  return { url, host: `127.0.0.1:${port}`, seen, paths: () => seen.map(({ path }) => path) };
}

/** Settings under which every service is the site at `url`. */
export function settingsFor(url, { top = '', web = '' } = {}) {
  const toml = `${top}
    [web]
    allow_hosts = ["127.0.0.1"]
    duckduckgo_url = "${url}/front"
    duckduckgo_links_url = "${url}/d.js"
    duckduckgo_html_url = "${url}/html"
    duckduckgo_lite_url = "${url}/lite"
    ${web}`;
  return { '.config/panemate/config.toml': toml };
}

/** One turn, in which the model makes these calls one after the other. With no `answers`, it has --online. */
export async function webTurn({ url }, steps, { answers, flags, files, ...settings } = {}) {
  const talk = await converse([...steps.map(([name, args]) => calls(name, args)), says('Done.')], {
    answers,
    flags: { tools: 'web_search,web_read,read_file', online: !answers, ...flags },
    files: { ...settingsFor(url, settings), ...files },
  });
  await talk.conversation.send('go');
  return { ...talk, results: talk.of('tool_result') };
}
