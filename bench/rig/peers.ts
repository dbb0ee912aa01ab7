import { notice } from '../report.js';
import { type Files, type Home, newHome, which } from './home.js';

export interface Peer {
  name: string;
  /** Takes the question as its last argument, and the output on stdin. */
  command: string[];
  home: Home;
}

interface Recipe {
  command: string[];
  files?: Files;
  env?: Home['env'];
}

function recipes(url: string, model: string): Record<string, Recipe> {
  const base = `${url}/v1`;
  const client = { type: 'openai-compatible', name: 'ollama', api_base: base, models: [{ name: model }] };
  return {
    aichat: {
      command: ['aichat'],
      // JSON is YAML too.
      files: { 'config.yaml': JSON.stringify({ model: `ollama:${model}`, clients: [client] }) },
      env: { AICHAT_CONFIG_DIR: '.' },
    },
    'shell-gpt': {
      command: ['sgpt', '--no-cache', '--model', model],
      env: { API_BASE_URL: base, OPENAI_API_KEY: 'none' },
    },
    'shell-sage': { command: ['ssage', '--model', model, '--base-url', base, '--api-key', 'none'] },
  };
}

/** The peers on the PATH, each in a home of its own that names no server but `url`. */
export function installedPeers(url: string, model: string): Peer[] {
  // As a proxy, that server passes nothing on, so a peer reaches nothing else.
  const fence = { HTTPS_PROXY: url, HTTP_PROXY: url, NO_PROXY: '127.0.0.1' };
  return Object.entries(recipes(url, model)).flatMap(([name, { command, files, env }]) => {
    if (which(command[0] ?? '')) return { name, command, home: newHome(files, { ...fence, ...env }) };
    notice(`${name} is skipped: \`${command[0]}\` is not on the PATH.`);
    return [];
  });
}
