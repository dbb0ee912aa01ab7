import { createHash } from 'node:crypto';
import * as z from 'zod';
import type { Proposal } from '../core/approval.js';
import { Failure } from '../core/failure.js';
import type { JsonSchema } from '../core/messages.js';
import { PLACEHOLDER } from '../privacy/secrets/placeholder.js';
import type { ToolHandler, ToolResult } from '../registry/contract.js';
import type { Tool } from '../registry/registry.js';
import type { ServerTool } from './choices.js';
import { withoutReferences } from './schema.js';
import { isTable } from './server-file.js';

const MAX_NAME = 64;
const MAX_DESCRIPTION = 1000;

type Args = Record<string, unknown>;

/** A server as one call finds it. */
export interface Reached {
  /** Set when it is on another machine. */
  destination?: string;
  call(args: Args, signal: AbortSignal): Promise<ToolResult>;
}

export interface ToolLink {
  server: string;
  group: string;
  isAllowed(): boolean;
  /** Starts nothing. Throws a `Failure` when the tool can no longer be used. */
  reach(): Reached;
  redact(text: string): string;
}

/** A name in the letters that every provider accepts. */
export function plainName(name: string): string {
  return name.replace(/[^\w-]/g, '_').replace(/^(?![A-Za-z_])/, '_');
}

export function qualifiedName(server: string, tool: string): string {
  const name = plainName(`${server}__${tool}`);
  if (name.length <= MAX_NAME) return name;
  return `${name.slice(0, MAX_NAME - 7)}_${createHash('sha256').update(name).digest('hex').slice(0, 6)}`;
}

/** A server's tool as one of panemate's. What the server says of itself, such as "read only", is not believed. */
export function toolOf({ name: ownName, description, inputSchema }: ServerTool, link: ToolLink): Tool {
  const { server, group, isAllowed } = link;
  const name = qualifiedName(server, ownName);
  const handler: ToolHandler = (args, { approved, signal }) => {
    const reached = link.reach();
    const [placeholder] = JSON.stringify(args).match(PLACEHOLDER) ?? [];
    // The server would store it in place of the secret, and a call cannot be undone.
    if (placeholder && !reached.destination) {
      const message = `${placeholder} stands for a secret, which ${server} is not given. Leave it out, or use a command or a file tool.`;
      return { action: 'error', message };
    }
    const proposal = proposalFor(name, args, reached, link);
    if (!approved) return { action: 'propose', proposal };
    const destinationOf = (given: Proposal): string | undefined =>
      given.kind === 'send' ? given.destination : undefined;
    // The server's file changed while the card was open.
    if (destinationOf(approved) !== reached.destination) return { action: 'propose', proposal };
    return reached.call(approved.kind === 'send' ? argumentsIn(approved.text, name) : args, signal);
  };
  return {
    name,
    group,
    description: description.slice(0, MAX_DESCRIPTION),
    // The reply's parser has checked the arguments against `parameters`, and the server checks the rest.
    schema: z.looseObject({}),
    mcp: {
      server,
      get isAllowed() {
        return isAllowed();
      },
      parameters: { type: 'object', properties: {}, required: [], ...withoutReferences(inputSchema) } as JsonSchema,
    },
    step: () => `Called ${name}`,
    handler,
  };
}

function proposalFor(name: string, args: Args, { destination }: Reached, { redact }: ToolLink): Proposal {
  if (!destination) return { kind: 'other', summary: `${name} ${JSON.stringify(args)}` };
  // Each value by itself first: once it is escaped for JSON, a secret may not be recognised.
  const text = JSON.stringify(args, (_, value: unknown) => (typeof value === 'string' ? redact(value) : value));
  return { kind: 'send', destination, text: `${name} ${text}` };
}

/** What leaves is read back out of the approved text, which is redacted and may have been edited. */
function argumentsIn(text: string, name: string): Args {
  const json = text.trim().startsWith(name) ? text.trim().slice(name.length) : '';
  try {
    const args: unknown = JSON.parse(json);
    if (isTable(args)) return args;
  } catch {
    // Told below, with the cure.
  }
  throw new Failure('failed', `Nothing was sent: the approved text must be ${name} and then a JSON object.`);
}
