import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Gate } from '../../../src/agent/gate/gate.js';
import { findChromium } from '../../../src/browser/find.js';
import { stateFolder } from '../../../src/config/paths.js';
import { converse } from '../../support/conversation.js';
import { serve } from '../../support/loopback.js';
import { lacking } from '../../support/programs.js';

const found = findChromium(process.env);
export const lacksChromium = lacking('Chromium', typeof found === 'string' ? found : undefined);

/** Serves each path's HTML, or calls its handler. `seen` has every request, WebSockets included. */
export async function site(pages) {
  const seen = [];
  const served = await serve(async (request, response) => {
    const body = (await request.toArray()).join('');
    seen.push(`${request.method} ${request.headers.host}${request.url}${body && ` ${body}`}`);
    const page = pages[request.url.replace(/\?.*/, '')];
    if (typeof page === 'function') return page(response, request);
    response.writeHead(page === undefined ? 404 : 200, { 'content-type': 'text/html; charset=utf-8' }).end(page);
  });
  served.server.on('upgrade', (request, socket) => {
    seen.push(`WS ${request.headers.host}${request.url}`);
    socket.destroy();
  });
  return { ...served, seen, host: `127.0.0.1:${served.port}` };
}

export const redirect = (location) => (response) => response.writeHead(302, { location }).end();

/** A session whose browser tools are called through the real gate. `use` tells the verdict and the cards that asked. */
export async function browse({ settings = '', ...options } = {}) {
  const answers = [];
  const files = { '.config/panemate/config.toml': `${settings}\n[web]\ntimeout = 90` };
  const talk = await converse([], { answers, files, ...options });
  async function use(tool, args, ...given) {
    answers.splice(0, answers.length, ...given);
    const before = talk.cards().length;
    const verdict = await talk.conversation.inTurn((scope) => {
      scope.thread.addTools(['browser']);
      return new Gate(scope).pass({ id: 'call', name: `browser_${tool}`, args }, { mustAsk: false });
    });
    const cards = talk
      .cards()
      .slice(before)
      .filter(({ choices }) => choices.length > 0);
    return { ...verdict, cards, asked: cards.map(({ proposal }) => proposal.summary ?? proposal.text) };
  }
  async function sent() {
    await talk.conversation.archive.audited;
    const lines = readFileSync(join(stateFolder(talk.environment), 'audit.jsonl'), 'utf8')
      .trim()
      .split('\n');
    return lines.map((line) => JSON.parse(line)).filter(({ type }) => type === 'sent');
  }
  return { ...talk, use, sent };
}
