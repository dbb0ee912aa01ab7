import { request } from 'node:http';
import { onTestFinished } from 'vitest';
import { startPanemate } from './cli.js';
import { testHome, writeFiles } from './home.js';
import { scriptedOllama } from './scripted-ollama.js';

export const TOKEN = 'token-of-this-test';

/** `panemate serve` in `~/app`, which holds `project`, on a scripted Ollama. */
export async function served(replies = [], { project = {}, files, env: extraEnv, ...serverOptions } = {}) {
  const ollama = await scriptedOllama(replies, serverOptions);
  const { home, env: homeEnv } = testHome(files);
  const cwd = `${home}/app`;
  writeFiles(cwd, { '.keep': '', ...project });
  const env = {
    ...homeEnv,
    OLLAMA_HOST: ollama.url,
    PANEMATE_SERVE_TOKEN: TOKEN,
    PANEMATE_REHEARSE: 'off',
    ...extraEnv,
  };

  async function start(port = 0, changed = {}) {
    const { child, printed, ended } = startPanemate(['serve', '--port', String(port)], {
      env: { ...env, ...changed },
      cwd,
    });
    const stop = (signal = 'SIGTERM') => child.kill(signal) && ended;
    onTestFinished(() => stop());
    const link = await new Promise((resolve, reject) => {
      child.stdout.on(
        'data',
        () => printed.stdout.includes('Ctrl-C') && resolve(/http:\S+#\S+/.exec(printed.stdout)[0]),
      );
      void ended.then(({ stderr }) => reject(new Error(stderr)));
    });
    const { origin: url, port: picked } = new URL(link);
    return { link, url, port: picked, printed, stop, ...clientOf(url, TOKEN) };
  }
  return { ollama, home, cwd, env, start, ...(await start()) };
}

export function clientOf(url, token) {
  /** node:http, since fetch would not send another Host. */
  function open(method, path, body, headers) {
    return new Promise((resolve, reject) => {
      const options = { method, agent: false, headers: { authorization: `Bearer ${token}`, ...headers } };
      request(url + path, options, resolve)
        .on('error', reject)
        .end(typeof body === 'object' ? JSON.stringify(body) : body);
    });
  }

  async function call(method, path, body, headers) {
    const response = await open(method, `/api${path}`, body, headers);
    const text = (await response.setEncoding('utf8').toArray()).join('');
    return { status: response.statusCode, headers: response.headers, body: JSON.parse(text) };
  }

  /** `events` grows as they come. `next` resolves to the first of that type that it has not given yet. */
  async function listen(path, headers) {
    const response = await open('GET', `/api${path}`, undefined, headers);
    const [events, ids, taken] = [[], [], new Set()];
    let [rest, wake] = ['', () => {}];
    response.setEncoding('utf8').on('error', () => {});
    response.on('data', (text) => {
      const frames = (rest + text).split('\n\n');
      rest = frames.pop();
      for (const [, id, data] of frames.map((frame) => /^id: (\d+)\ndata: (.*)$/.exec(frame)).filter(Boolean)) {
        ids.push(Number(id));
        events.push(JSON.parse(data));
      }
      wake();
    });
    async function next(type) {
      for (;;) {
        const found = events.find((event) => event.type === type && !taken.has(event));
        if (found) return taken.add(found) && found;
        await new Promise((resolve) => {
          wake = resolve;
        });
      }
    }
    return { response, events, ids, next };
  }

  async function session(wish) {
    const { id, conversation } = (await call('POST', '/sessions', wish)).body;
    const path = `/sessions/${id}`;
    const post = (tail, body) => call('POST', `${path}/${tail}`, body);
    const get = async (tail) => (await call('GET', `${path}/${tail}`)).body;
    return { id, conversation, path, post, get, ...(await listen(`${path}/events`)) };
  }
  return { call, listen, session };
}
