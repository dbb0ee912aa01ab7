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
  /** The step in plain words, such as `Read config.yml`. */
  step?(args: z.output<Schema>): string;
}

export interface Tool extends ToolOptions {
  group: string;
  handler: ToolHandler;
  /** For a tool of the user's own: where it is defined. */
  file?: string;
  mcp?: McpOrigin;
  /** What `schema` comes to, where that was worked out ahead. */
  parameters?: JsonSchema;
}

/** All that it takes to offer a tool. */
export type ToolOutline = Pick<Tool, 'name' | 'description' | 'group' | 'readOnly' | 'parameters'>;

export interface McpOrigin {
  server: string;
  /** The server's own schema, which the model gets in place of `schema`. */
  parameters: JsonSchema;
  /** The settings let it run without asking. */
  isAllowed: boolean;
}

/** What every provider accepts as a function's name. */
const TOOL_NAME = /^[A-Za-z_][\w-]{0,63}$/;

let tools = new Map<string, Tool>();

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
    const { name, description, schema, group = name, readOnly, step } = options as ToolOptions;
    addTool({ name, description, schema, group, readOnly, step, handler });
  };
}

/** Takes the place of any tool of that name. */
export function addTool(added: Tool): void {
  tools.set(added.name, added);
}

/** Registers tools whose code has not been loaded. `define` loads it, when the first of them is needed whole. */
export function declareTools(outlines: readonly ToolOutline[], define: () => void): void {
  const defined = new Map<string, Tool>();
  function whole(name: string): Tool {
    const registered = tools;
    tools = defined;
    try {
      define();
    } finally {
      tools = registered;
    }
    return defined.get(name) as Tool;
  }
  for (const outline of outlines) {
    addTool({
      ...outline,
      get schema() {
        return whole(outline.name).schema;
      },
      get step() {
        return whole(outline.name).step;
      },
      handler: (...call) => whole(outline.name).handler(...call),
    });
  }
}

export function outlineOf(tool: Tool): ToolOutline {
  const { name, description, group, readOnly } = tool;
  return { name, description, group, readOnly, parameters: specOf(tool).parameters };
}

export function removeTool(name: string): void {
  tools.delete(name);
}

export function getToolHandler(name: string): ToolHandler | undefined {
  return tools.get(name)?.handler;
}

export function registeredTools(): Tool[] {
  return [...tools.values()];
}

export function specOf(tool: Tool): ToolSpec {
  const { name, description, mcp, parameters = mcp?.parameters } = tool;
  if (parameters) return { name, description, parameters };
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
