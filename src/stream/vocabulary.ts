import type { ToolSpec } from '../core/messages.js';
import { ARGUMENT_ALIASES, aliasesOf, ENVELOPE, fold, NAME_TAIL, NAMESPACE, TOOL_ALIASES } from './aliases.js';
import { ARGUMENT_TAGS, type ArgumentTag, type CallFormat, FORMATS, REACT_STEPS, THINKING } from './formats.js';
import { Marks } from './marks.js';

function all(slot: keyof CallFormat): string[] {
  return Object.values(FORMATS).flatMap((format) => format[slot] ?? []);
}

export type Sign = 'opener' | 'hint' | 'label' | 'name' | 'json' | 'closer' | 'result' | 'token' | 'think' | 'unthink';

const OPENERS = [...all('openers'), ...all('idOpeners')];

export const LEADS = new Marks<'opener' | 'id' | 'other'>()
  .add(all('idOpeners'), 'id')
  .add(all('openers'), 'opener')
  .add([...all('hints'), ...all('labels'), ...all('fillers')], 'other');

export const JOINERS = new Marks<'plain' | 'id' | 'line'>()
  .add(all('joiners'), 'plain')
  .add(all('idJoiners'), 'id')
  .add(all('lineJoiners'), 'line');

export const STEPS = new Marks<true>().add([...REACT_STEPS, ...all('labels'), ...all('results')], true);

interface Named {
  tool: ToolSpec;
  byAlias: boolean;
}

/** The markers and names that mean something in a reply, given the tools on offer. */
export class Vocabulary {
  readonly tools: readonly ToolSpec[];
  /** Whatever may interrupt prose. */
  readonly signs = new Marks<Sign>();
  /** Markup that shows that a call has ended. Only a `closer` belongs to that call. */
  readonly boundaries = new Marks<'closer' | 'opener' | 'other'>();
  /** An element is an argument's own name as a tag, such as `<path>`. */
  readonly argumentTags = new Marks<ArgumentTag | 'element'>();
  readonly #keys: Set<string>;

  constructor(tools: readonly ToolSpec[]) {
    this.tools = tools;
    const names = tools.map((tool) => tool.name);
    const spellings = names.flatMap((name) => [
      name,
      fold(name),
      name.replaceAll('_', '-'),
      name.replaceAll('_', '\\_'),
    ]);
    const aliases = names.flatMap((name) => aliasesOf(TOOL_ALIASES, name));
    const parameters = tools
      .flatMap((tool) => Object.keys(tool.parameters.properties ?? {}))
      .flatMap((key) => [key, ...aliasesOf(ARGUMENT_ALIASES, key)]);
    const closers = [...all('closers'), ...[...names, ...aliases].map((name) => `</${name}>`)];
    this.#keys = new Set([...parameters, ...Object.values(ENVELOPE).flat()].map(fold));
    this.signs
      .add(OPENERS, 'opener')
      .add(all('hints'), 'hint')
      .add([...spellings, ...names.map((name) => `<${name}`)], 'name')
      .add([...all('labels'), ...aliases], 'label')
      .add(['{', '['], 'json')
      .add(closers, 'closer')
      .add(all('results'), 'result')
      .add(all('tokens'), 'token')
      .add(THINKING.openers, 'think')
      .add(THINKING.closers, 'unthink');
    this.boundaries
      .add(closers, 'closer')
      .add(OPENERS, 'opener')
      .add([...all('tokens'), ...THINKING.closers, '```'], 'other');
    for (const tag of ARGUMENT_TAGS) this.argumentTags.add([tag.start], tag);
    for (const key of parameters) this.argumentTags.add([`<${key}>`], 'element');
  }

  /** Whether `key` is an argument of some tool, or a key of a call written as JSON. */
  knowsKey(key: string): boolean {
    return this.#keys.has(fold(key));
  }

  /** The tool that a model means by `written`. A real name beats an alias. */
  find(written: string): Named | undefined {
    return this.#findWhole(written) ?? this.#findWhole(written.replace(NAME_TAIL, ''));
  }

  #findWhole(written: string): Named | undefined {
    const cleaned = written.trim().replace(/(?:[<[({]|:\d).*/s, '');
    const bare = cleaned.replace(NAMESPACE, '');
    const exact = [written, cleaned, bare].map((name) => this.tools.find((tool) => tool.name === name)).find(Boolean);
    const folded = fold(bare);
    const [tool, ...rivals] = exact ? [exact] : this.tools.filter(({ name }) => fold(name) === folded);
    if (tool) return rivals.length === 0 ? { tool, byAlias: false } : undefined;
    const aliased = this.tools.find(({ name }) =>
      aliasesOf(TOOL_ALIASES, name).some((alias) => fold(alias) === folded),
    );
    return aliased && { tool: aliased, byAlias: true };
  }
}

let latest: { offer: string; vocabulary: Vocabulary } | undefined;

/** Building one costs more than reading a short reply, and the tools on offer seldom change. */
export function vocabularyFor(tools: readonly ToolSpec[]): Vocabulary {
  const offer = JSON.stringify(tools);
  if (latest?.offer !== offer) latest = { offer, vocabulary: new Vocabulary(JSON.parse(offer)) };
  return latest.vocabulary;
}
