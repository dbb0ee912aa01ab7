import * as z from 'zod';
import { Failure } from '../core/failure.js';
import type { JsonSchema, ToolSpec } from '../core/messages.js';
import type { ToolContext, ToolHandler } from './contract.js';

export interface ToolOptions<Schema extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  schema: Schema;
  /** The group that `request_tools` adds it with. The default is the tool's own name. */
  group?: string;
  /** It changes nothing, so it may run beside other such calls. */
  readOnly?: boolean;
  /** No earlier consent covers what it sends, and none is on offer. */
  asksEveryTime?: boolean;
  /** Once offered, it stays on offer through a compaction. */
  outlastsCompaction?: boolean;
  /** The step in plain words, such as `Read config.yml`. */
  step?(args: z.output<Schema>): string;
}

export interface Tool extends ToolOptions {
  group: string;
  handler: ToolHandler;
  /** For a tool of the user's own: where it is defined. */
  file?: string;
  mcp?: McpOrigin;
}

export interface McpOrigin {
  server: string;
  /** The server's own schema, which the model gets in place of `schema`. */
  parameters: JsonSchema;
  /** The settings let it run without asking. */
  isAllowed: boolean;
}

/** What every provider accepts as a function's name. */
const TOOL_NAME = /^[A-Za-z_][\w-]{0,63}$/;

/** What `@tool` has defined in this process. A session has a catalog of its own. */
const tools = new Map<string, Tool>();
/** The file of the user's that is being loaded. */
let loading: string | undefined;

/** Registers a method as a tool when its class is defined. */
export function tool<Schema extends z.ZodObject>(options: ToolOptions<Schema>) {
  return <Context extends ToolContext>(
    method: ToolHandler<z.output<Schema>, Context>,
    context: ClassMethodDecoratorContext,
  ): void => {
    if (context?.kind !== 'method') {
      throw new Failure(
        'usage',
        '@tool is a standard method decorator. Put it on a method, with `experimentalDecorators` off.',
      );
    }
    checkOptions(options);
    let owner: unknown;
    context.addInitializer(function rememberOwner(this: unknown): void {
      owner = this;
    });
    const handler: ToolHandler = (args, given, execute) =>
      method.call(owner, args as z.output<Schema>, given as Context, execute);
    const {
      name,
      description,
      schema,
      group = name,
      readOnly,
      asksEveryTime,
      outlastsCompaction,
      step,
    } = options as ToolOptions;
    tools.set(name, {
      name,
      description,
      schema,
      group,
      readOnly,
      asksEveryTime,
      outlastsCompaction,
      step,
      handler,
      file: loading,
    });
  };
}

/** The tools that `load` defines, as those of this file of the user's. If it throws, none of them stays. */
export async function definedBy(file: string, load: () => Promise<unknown>): Promise<Tool[]> {
  const own = (): Tool[] => definedTools().filter((tool) => tool.file === file);
  loading = file;
  try {
    await load();
    return own();
  } catch (error) {
    for (const { name } of own()) tools.delete(name);
    throw error;
  } finally {
    loading = undefined;
  }
}

/** Makes these the only tools of the user's that are defined, so that another folder's may have the same names. */
export function keepUserTools(kept: readonly Tool[]): void {
  for (const { name, file } of definedTools()) if (file) tools.delete(name);
  for (const tool of kept) tools.set(tool.name, tool);
}

export function getToolHandler(name: string): ToolHandler | undefined {
  return tools.get(name)?.handler;
}

export function definedTools(): Tool[] {
  return [...tools.values()];
}

export function specOf(tool: Tool): ToolSpec {
  const { name, description, mcp } = tool;
  if (mcp) return { name, description, parameters: mcp.parameters };
  const { type, properties, required } = z.toJSONSchema(tool.schema, {
    io: 'input',
    unrepresentable: 'any',
    override: ({ jsonSchema }) => {
      // zod bounds every integer by 2^53, which only costs the model tokens.
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  }) as JsonSchema;
  return { name, description, parameters: { type, properties, required: required ?? [] } };
}

function checkOptions({ name, description, schema }: Pick<ToolOptions, 'name' | 'description' | 'schema'>): void {
  if (typeof name !== 'string' || !TOOL_NAME.test(name)) {
    throw new Failure(
      'usage',
      `${JSON.stringify(name)} cannot name a tool. Use up to 64 letters, digits, \`_\` and \`-\`.`,
    );
  }
  if (tools.has(name)) throw new Failure('usage', `There is a tool named ${name} already. Choose another name.`);
  if (!description) throw new Failure('usage', `The tool ${name} needs a description: the model chooses by it.`);
  if (!(schema instanceof z.ZodObject)) {
    throw new Failure('usage', `The schema of ${name} must be a zod 4 object, such as z.object({ path: z.string() }).`);
  }
}
