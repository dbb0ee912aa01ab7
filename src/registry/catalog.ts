import { definedTools, type Tool } from './registry.js';

/** The tools of one session: panemate's own, and those of the user's folder and MCP servers. */
export class ToolCatalog {
  private readonly bySource = new Map<'user' | 'mcp', readonly Tool[]>([['user', []]]);

  all(): Tool[] {
    return [...definedTools().filter(({ file }) => !file), ...[...this.bySource.values()].flat()];
  }

  find(name: string): Tool | undefined {
    return this.all().find((tool) => tool.name === name);
  }

  replace(source: 'user' | 'mcp', tools: readonly Tool[]): void {
    this.bySource.set(source, tools);
  }
}
