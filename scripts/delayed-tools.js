// Lets a start offer the built-in tools without loading their code or zod, which wait for the first call.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './checkout.js';
import { evaluate } from './evaluate.js';

/** The module that holds what tools/built-in.ts does. As an entry point it gets a chunk of its own. */
export const DEFINITIONS = 'tool-definitions';

const FOLDER = join(root, 'tools');
const REGISTRY = '../src/registry/registry.ts';
const OUTLINES = `
  import './built-in.ts';
  import { outlineOf, registeredTools } from '${REGISTRY}';
  export const outlines = registeredTools().map(outlineOf);`;

export function delayedTools(options) {
  async function declarations() {
    const { outlines } = await evaluate({ ...options, stdin: { contents: OUTLINES, resolveDir: FOLDER } });
    const contents = `
      import { define } from '${DEFINITIONS}';
      import { declareTools } from '${REGISTRY}';
      declareTools(${JSON.stringify(outlines)}, () => define());`;
    return { contents };
  }
  function definitions() {
    // Reading this name is what loads the chunk.
    const contents = `${readFileSync(join(FOLDER, 'built-in.ts'), 'utf8')}\nexport function define() {}`;
    return { contents, resolveDir: FOLDER, loader: 'ts' };
  }
  return {
    name: 'delayed-tools',
    setup(build) {
      build.onResolve({ filter: new RegExp(`^${DEFINITIONS}$`) }, ({ path }) => ({ path, namespace: DEFINITIONS }));
      build.onLoad({ filter: /./, namespace: DEFINITIONS }, definitions);
      build.onLoad({ filter: /\/tools\/built-in\.ts$/ }, declarations);
    },
  };
}
