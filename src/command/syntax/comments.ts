import { forEachChild, type ParsedScript, type SyntaxNode } from 'unbash';

const LEAVES = new Set(['Word', 'Assignment', 'HereDocBody', 'HereDocDelimiter', 'ArithmeticCommand']);

/** The tree keeps no comments, so they are looked for between its words. */
export function commentsIn(script: ParsedScript, source: string): string[] {
  if (!source.includes('#')) return [];
  const leaves: { pos: number; end: number }[] = [{ pos: script.end, end: script.end }];
  const collect = (node: SyntaxNode): void => {
    if (LEAVES.has(node.type)) leaves.push(node);
    else forEachChild(node, collect);
  };
  collect(script);
  leaves.sort((a, b) => a.pos - b.pos);
  return leaves.flatMap(
    (leaf, index) => source.slice(leaves[index - 1]?.end ?? script.pos, leaf.pos).match(/#.*/g) ?? [],
  );
}
