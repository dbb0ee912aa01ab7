import type { Target } from '../../core/approval.js';
import type { Call } from '../risk/call.js';
import type { SimpleCommand } from '../syntax/command.js';
import type { Arguments } from '../syntax/flags.js';
import type { Situation } from './situation.js';

/** One thing that tells which target it is, such as `['namespace', 'shop']`. With no value it is left out. */
export type Trait = [what: string, value: string | undefined];

export interface Found {
  kind: Target['kind'];
  /** The start of its label, as in `Kubernetes context`. */
  title: string;
  name: string | undefined;
  traits?: Trait[];
  /** Shown only when they are what makes it production. */
  hints?: Trait[];
}

/** What earlier commands of the line have written to a tool's settings, under keys of that tool's choosing. */
export type Choices = Record<string, string | undefined>;

/** How a family of programs chooses what it acts on. */
export interface Finder {
  /** As in a risk rule. */
  on: string;
  /** Empty for a call that stays on this machine. */
  find(call: Call, here: Situation, chosen: Choices): Found[] | Promise<Found[]>;
  /** Whatever this does not prove harmless counts as a change. `inner` is what the call runs, as `kubectl exec` does. */
  onlyLooks(call: Call, inner: SimpleCommand[]): boolean;
  /** What the call chooses for the later ones, as `kubectl config use-context` does. */
  chooses?(call: Call): Choices;
}

/** The last one given stands. */
export function flagValue(args: Arguments, names: string): string | undefined {
  return args.valuesOf(names).at(-1)?.text.replace(/^=/, '') || undefined;
}

/** The keys of one section of an INI file. */
export function iniSection(text: string, name: string): Record<string, string | undefined> {
  const pairs: [string, string][] = [];
  let isInside = false;
  for (const line of text.split('\n').map((raw) => raw.trim())) {
    const heading = /^\[(.*?)\]/.exec(line)?.[1];
    if (heading !== undefined) isInside = heading.trim() === name;
    const [, key, value = ''] = (isInside && /^([\w-]+)\s*[=:]\s*(.*)/.exec(line)) || [];
    if (key) pairs.push([key, value.replace(/\s+[#;].*/, '').replace(/^(["'])(.*)\1$/, '$2')]);
  }
  return Object.fromEntries(pairs);
}
