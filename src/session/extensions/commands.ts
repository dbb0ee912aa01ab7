import { basename } from 'node:path';
import { toolsFolder } from '../../config/paths.js';
import type { SlashCommand, SlashReply } from '../../core/session.js';
import type { Tool } from '../../registry/registry.js';
import type { ExtensionContext } from './mcp-commands.js';

const mcpCommands = (): Promise<typeof import('./mcp-commands.js')> => import('./mcp-commands.js');

export function extensionCommands(context: ExtensionContext): SlashCommand[] {
  return [
    { name: 'tools', summary: 'List every tool, and which the model has', run: async () => listTools(context) },
    {
      name: 'mcp',
      argumentHint: '[SERVER|enable TOOL|disable TOOL]',
      summary: "List MCP servers or one's tools, or turn a tool on or off",
      run: async (argument, { signal }) => (await mcpCommands()).runMcp(argument, context, signal),
      complete: async (prefix) => (await mcpCommands()).completeMcp(prefix, context),
    },
    {
      name: 'trust',
      argumentHint: '[withdraw]',
      summary: "Review this project's MCP and language servers, and let them start",
      run: async (argument) => (await mcpCommands()).runTrust(argument, context),
      complete: () => ['withdraw'],
    },
  ];
}

function listTools({ conversation, environment, catalog, toolFaults }: ExtensionContext): SlashReply {
  const { offeredTools } = conversation.thread;
  const onRequest = Object.values(offeredTools.groupsLeft()).flat();
  const stateOf = ({ name }: Tool): string =>
    offeredTools.find(name) ? 'The model has' : onRequest.includes(name) ? 'It can ask for' : 'Not available to it now';
  const label = ({ name, file, mcp }: Tool): string => name + (file ? ` (${basename(file)})` : mcp ? ' (MCP)' : '');
  const lines = ['The model has', 'It can ask for', 'Not available to it now'].flatMap((state) => {
    const tools = catalog.all().filter((tool) => stateOf(tool) === state);
    return tools.length > 0 ? [`${state}: ${tools.map(label).join(', ')}`] : [];
  });
  return {
    text: [...lines, ...toolFaults, `Your own go in ${toolsFolder(environment)}. /mcp adds those of a server.`].join(
      '\n\n',
    ),
  };
}
