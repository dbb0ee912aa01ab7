import { Failure } from '../core/failure.js';
import type { ToolSpec } from '../core/messages.js';
import { nearest } from '../core/nearest.js';
import type { ToolCatalog } from '../registry/catalog.js';
import { specOf, type Tool } from '../registry/registry.js';

/** A name in the prompt costs every conversation. An adviser offers these, and `request_tools` lists them when called. */
const UNNAMED_GROUPS = ['browser'];

export interface ToolOffer {
  catalog: ToolCatalog;
  starting: readonly string[];
  /** These are offered in place of the starting ones, and no others can be had. */
  exactly?: readonly string[];
  /** The tools and groups that cannot be had at present. */
  withheld(): readonly string[];
  /** How many MCP tools can be had. */
  mcpLimit(): number;
}

/** The tools on offer in one conversation. Until a compaction they are only appended to, which keeps the prompt's order. */
export class OfferedTools {
  private offer: ToolOffer;
  private readonly offered = new Map<string, { tool: Tool; spec: ToolSpec }>();
  /** The names that were added or called, the latest last. */
  private readonly recent = new Set<string>();

  constructor(offer: ToolOffer) {
    this.offer = offer;
    this.startWith(offer.exactly);
  }

  /** Starts anew, with exactly these tools or else the starting ones. */
  startWith(exactly: readonly string[] | undefined): void {
    this.offer = { ...this.offer, exactly };
    this.offered.clear();
    this.recent.clear();
    const { reachable } = this;
    this.add(exactly ?? this.offer.starting, reachable);
    const asking = this.offered.get('request_tools');
    const groups = Object.keys(this.groupsLeft(reachable)).filter((group) => !UNNAMED_GROUPS.includes(group));
    if (asking && groups.length > 0) asking.spec.description += ` Groups: ${groups.join(', ')}.`;
  }

  /** Throws a `Failure` for a name that is no tool's. */
  requireKnown(names: readonly string[]): void {
    for (const name of names) toolNamed(name, this.offer.catalog.all());
  }

  /** Every tool that this conversation can come to have. A key or a server may be added along the way. */
  private get reachable(): Tool[] {
    const { catalog, exactly } = this.offer;
    if (exactly) return exactly.map((name) => toolNamed(name, catalog.all()));
    const withheld = this.offer.withheld();
    const tools = catalog.all().filter(({ name, group }) => !withheld.includes(name) && !withheld.includes(group));
    return [...tools.filter(({ mcp }) => !mcp), ...tools.filter(({ mcp }) => mcp).slice(0, this.offer.mcpLimit())];
  }

  get isFixed(): boolean {
    return this.offer.exactly !== undefined;
  }

  get specs(): ToolSpec[] {
    return [...this.offered.values()].map(({ spec }) => spec);
  }

  find(name: string): Tool | undefined {
    return this.offered.get(name)?.tool;
  }

  /** Whether it is on offer, or could be added. */
  canHave(name: string): boolean {
    return this.reachable.some((tool) => tool.name === name);
  }

  /** Takes the names of tools or groups, and passes over unknown ones. */
  add(names: readonly string[], reachable = names.length > 0 ? this.reachable : []): void {
    for (const name of names) {
      for (const tool of reachable) {
        const isMeant = tool.name === name || tool.group === name;
        if (isMeant && !this.offered.has(tool.name)) this.offered.set(tool.name, { tool, spec: specOf(tool) });
        if (isMeant) this.noteUse(tool.name);
      }
    }
  }

  /** After a change of model, which reads the prompt anew: a local one may not keep all that a cloud one had. */
  capServerTools(): void {
    const offered = [...this.offered.values()].filter(({ tool }) => tool.mcp);
    for (const { tool } of this.isFixed ? [] : offered.slice(this.offer.mcpLimit())) {
      this.offered.delete(tool.name);
      this.recent.delete(tool.name);
    }
  }

  noteUse(name: string): void {
    this.recent.delete(name);
    if (this.offered.has(name)) this.recent.add(name);
  }

  /**
   * Puts added tools away, the longest unused first, until the rest fit `maxBytes`. The latest may stay beyond that,
   * up to `mostBytes`. Tells whether any went.
   */
  shed(maxBytes: number, mostBytes: number): boolean {
    const before = this.offered.size;
    const added = this.isFixed
      ? []
      : [...this.recent].filter((name) => !this.offer.starting.includes(name) && !this.find(name)?.outlastsCompaction);
    for (const name of added) {
      if (Buffer.byteLength(JSON.stringify(this.specs)) <= (name === added.at(-1) ? mostBytes : maxBytes)) break;
      this.offered.delete(name);
      this.recent.delete(name);
    }
    return this.offered.size < before;
  }

  groupsLeft(reachable = this.reachable): Record<string, string[]> {
    const groups: Record<string, string[]> = {};
    for (const { name, group } of reachable) {
      if (!this.offered.has(name)) groups[group] = [...(groups[group] ?? []), name];
    }
    return groups;
  }
}

function toolNamed(name: string, tools: Tool[]): Tool {
  const found = tools.find((tool) => tool.name === name);
  if (found) return found;
  const names = tools.map((tool) => tool.name);
  const guess = nearest(name, names);
  throw new Failure(
    'usage',
    `There is no tool ${name}. ${guess ? `Did you mean ${guess}?` : `The tools are ${names.join(', ')}.`}`,
  );
}
