import { createHash } from 'node:crypto';
import * as z from 'zod';
import { withoutPasteMarks } from '../config/paste-marks.js';
import { parseUserJson, withoutComments } from '../config/user-json.js';
import { Failure } from '../core/failure.js';
import { nearest } from '../core/nearest.js';
import { readUserFile } from '../system/read-file.js';

const TRANSPORTS = ['stdio', 'http', 'sse'] as const;
const MAX_MEGABYTES = 1;
const EXAMPLE = '{"mcpServers": {"NAME": {"command": "...", "args": []}}}';

const word = z.string().trim().min(1);
/** People write a port or a flag without quotes. */
const text = z.union([z.string(), z.number(), z.boolean()], 'Write it as text').transform(String);
const transport = z
  .string()
  .transform((name) =>
    name
      .trim()
      .toLowerCase()
      .replace(/^streamable[-_]?http$/, 'http'),
  )
  .pipe(z.enum(TRANSPORTS));

const serverEntry = z.object({
  type: transport.optional(),
  command: word.optional(),
  args: z.array(text).default([]),
  env: z.record(z.string(), text).default({}),
  cwd: word.optional(),
  url: word.optional(),
  headers: z.record(z.string(), text).default({}),
  disabled: z.boolean().default(false),
});

/** The file is shared with other clients, whose keys mean nothing here. None of them approves a call. */
const FOREIGN_KEYS = ['alwaysAllow', 'autoApprove', 'description', 'name', 'timeout', 'tools', 'trust'];

/** A server as its file declares it, with `${VARIABLES}` still in place. */
export interface ServerDeclaration extends z.output<typeof serverEntry> {
  name: string;
  file: string;
}

export interface ServerFile {
  path: string;
  /** Of the very text that `servers` was read from. */
  digest: string;
  servers: ServerDeclaration[];
  /** A faulty server is left out, and the others stay. */
  faults: string[];
}

/** Undefined when there is no such file. Throws a `Failure` when nothing in it can be used. */
export function readServerFile(path: string): ServerFile | undefined {
  const content = readUserFile(path, MAX_MEGABYTES);
  if (content === undefined) return undefined;
  const file: ServerFile = {
    path,
    digest: createHash('sha256').update(content).digest('hex'),
    servers: [],
    faults: [],
  };
  const json = withoutComments(withoutPasteMarks(content));
  if (!json.trim()) return file;
  for (const [name, entry] of Object.entries(serverBlock(parseUserJson(json, path, EXAMPLE), path))) {
    const { server, faults } = readEntry(`mcpServers.${name}`, entry);
    file.faults.push(...faults.map((fault) => `${path}: ${fault}`));
    if (server && !server.disabled) file.servers.push({ ...server, name: name.trim(), file: path });
  }
  return file;
}

function serverBlock(content: unknown, path: string): Record<string, unknown> {
  if (isTable(content) && isTable(content.mcpServers)) return content.mcpServers;
  if (isTable(content) && Object.keys(content).length === 0) return {};
  const keys = isTable(content) && !('mcpServers' in content) ? Object.keys(content) : [];
  const slip = nearest('mcpServers', keys, 4);
  const fault = slip ? `there is no key \`${slip}\`. Did you mean \`mcpServers\`?` : `write it as ${EXAMPLE}.`;
  throw new Failure('failed', `${path}: ${fault}`);
}

function readEntry(key: string, entry: unknown): { server?: z.output<typeof serverEntry>; faults: string[] } {
  const known = Object.keys(serverEntry.shape);
  const faults = Object.keys(isTable(entry) ? entry : {})
    .filter((name) => !known.includes(name) && !FOREIGN_KEYS.includes(name))
    .map((name) => {
      const guess = nearest(name, known, 2) ?? known.find((candidate) => name.toLowerCase().includes(candidate));
      return `there is no key \`${key}.${name}\`. ${guess ? `Did you mean \`${guess}\`?` : `The keys are ${known.join(', ')}.`}`;
    });
  const parsed = serverEntry.safeParse(entry, { reportInput: true });
  if (!parsed.success) return { faults: [...faults, ...parsed.error.issues.map((issue) => describeIssue(key, issue))] };

  const { type, command, url } = parsed.data;
  const wanted = type ? (type === 'stdio' ? 'a `command`' : 'a `url`') : 'either a `command` or a `url`';
  const fitsType = type === undefined || (type === 'stdio') === (command !== undefined);
  if ((command === undefined) !== (url === undefined) && fitsType) return { server: parsed.data, faults };
  return { faults: [...faults, `\`${key}\` needs ${wanted}${command && url ? ', and not both' : ''}.`] };
}

/** Only the value of `type` is quoted, since any other may be a key. */
function describeIssue(key: string, issue: z.core.$ZodIssue): string {
  const name = `\`${[key, ...issue.path].join('.')}\``;
  if (issue.code !== 'invalid_value') return `${name} is wrong. ${issue.message}.`;
  const guess = nearest(String(issue.input), TRANSPORTS);
  const hint = guess ? `Did you mean "${guess}"? ` : '';
  return `${name} cannot be ${JSON.stringify(issue.input)}. ${hint}Use one of: ${TRANSPORTS.join(', ')}.`;
}

export function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
