import type { Command } from 'unbash';
import type { Position } from './position.js';

/** The command as the shell reads it again, less its redirects, and the aliases that went into it. */
export function expandAlias(node: Command, at: Position): { source: string; used: string[] } | undefined {
  const name = node.name?.text ?? '';
  let text = expansionOf(name, at);
  if (text === undefined) return undefined;
  const args = node.args.map((word) => word.text);
  const used = [name];
  // After an alias that ends in a space, the next word may be one too.
  while (text.endsWith(' ') && expansionOf(args[0] ?? '', at) !== undefined) {
    used.push(args.shift() as string);
    text += expansionOf(used.at(-1) as string, at);
  }
  const assignments = node.prefix.flatMap((item) => (item.type === 'Assignment' ? item.text : []));
  return { source: [...assignments, text, ...args].join(' '), used };
}

export function mayUseGlobalAlias(node: Command, at: Position): boolean {
  return node.args.some(({ text }) => /^\s*\d?[|;&<>]/.test(expansionOf(text, at) ?? ''));
}

function expansionOf(name: string, at: Position): string | undefined {
  return at.context.aliases.includes(name) ? undefined : at.aliases?.get(name);
}
