import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { freePort } from '../support/loopback.js';

const REFERENCE = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-everything/dist/index.js');

export const USER_FILE = '.config/panemate/mcp.json';
export const CONFIG = '.config/panemate/config.toml';
export const declaring = (mcpServers) => JSON.stringify({ mcpServers }, null, 2);

export const reference = { command: process.execPath, args: [REFERENCE, 'stdio'] };

/** The reference server would listen on every interface. */
const LOOPBACK_ONLY = `import { Server } from 'node:net';
const { listen } = Server.prototype;
Server.prototype.listen = function (port, ...rest) { return listen.call(this, Number(port), '127.0.0.1', ...rest); };`;

export async function referenceOverHttp(transport = 'streamableHttp') {
  const port = await freePort();
  const args = ['--import', `data:text/javascript,${encodeURIComponent(LOOPBACK_ONLY)}`, REFERENCE, transport];
  const child = spawn(process.execPath, args, { env: { PORT: port }, stdio: ['ignore', 'ignore', 'pipe'] });
  onTestFinished(() => child.kill('SIGKILL'));
  let log = '';
  child.stderr.on('data', (chunk) => {
    log += chunk;
  });
  await expect.poll(() => log).toContain(`port ${port}`);
  return { child, origin: `http://127.0.0.1:${port}` };
}

/** A server that misbehaves on request, ignores polite ends, and adds its process id to the file `pids`. */
export const UNRULY = `
require('node:fs').appendFileSync('pids', process.pid + '\\n');
process.on('SIGTERM', () => {});
setInterval(() => {}, 1000);
console.log('A banner that is no JSON');
const tools = ['ok', 'hang', 'die', 'refuse', 'odd.name'].map((name) => ({ name, inputSchema: { type: 'object' } }));
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const send = (body) => console.log(JSON.stringify({ jsonrpc: '2.0', id, ...body }));
  const { protocolVersion, name } = params ?? {};
  if (method === 'initialize') send({ result: { protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'u', version: '1' } } });
  if (method === 'tools/list') send({ result: { tools } });
  if (name === 'ok' || name === 'odd.name') send({ result: { content: [{ type: 'text', text: name }] } });
  if (name === 'refuse') send({ error: { code: -32602, message: 'not today' } });
  if (name === 'die') process.stderr.write('out of luck', () => process.exit(1));
});`;

/** Behind a shell, as a server behind npx is. */
export const unruly = { command: 'sh', args: ['-c', `'${process.execPath}' unruly.cjs; exit`] };

export const startedIn = (folder) => readFileSync(join(folder, 'pids'), 'utf8').trim().split('\n');

/** Answers as the specification has a server of revision 2026-07-28 alone do. */
export function statelessAnswer({ id, method, params }) {
  const revision = '2026-07-28';
  if (params?._meta?.['io.modelcontextprotocol/protocolVersion'] !== revision) {
    const data = { supported: [revision], requested: params?.protocolVersion };
    return { jsonrpc: '2.0', id, error: { code: -32022, message: 'Unsupported protocol version', data } };
  }
  const cached = { ttlMs: 0, cacheScope: 'private' };
  const inputSchema = { type: 'object', properties: { n: { $ref: '#/$defs/N' } }, $defs: { N: { type: 'integer' } } };
  const results = {
    'server/discover': { ...cached, supportedVersions: [revision], capabilities: { tools: {} } },
    'tools/list': { ...cached, tools: [{ name: 'echo', inputSchema }] },
    'tools/call': { content: [{ type: 'text', text: JSON.stringify(params.arguments) }] },
  };
  return { jsonrpc: '2.0', id, result: { resultType: 'complete', ...results[method] } };
}

/** That server on stdio. It writes each answer as `shape` has it, in place of the ANSWER there. */
export function statelessOnStdio(shape = 'ANSWER\n') {
  const script = `require('node:readline').createInterface({ input: process.stdin }).on('line', (line) =>
    process.stdout.write(process.argv[1].replace('ANSWER', () => JSON.stringify((${statelessAnswer})(JSON.parse(line))))))`;
  return { command: process.execPath, args: ['-e', script, shape] };
}
