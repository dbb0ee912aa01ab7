import { readFileSync } from 'node:fs';

/** The files that AGENT_GUIDE.md shows, by the name on each block's opening fence. */
export function guideFiles() {
  const guide = readFileSync(new URL('../../AGENT_GUIDE.md', import.meta.url), 'utf8');
  return Object.fromEntries([...guide.matchAll(/^```ts (\S+)\n(.*?)^```$/gms)].map(([, name, text]) => [name, text]));
}
