// The `panemate` command's part of the bundle: CommonJS chunks, which bin/run-cached.js runs from V8's compiled code.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build, transform } from 'esbuild';
import { root } from './checkout.js';
import { evaluate } from './evaluate.js';

export const MAIN = join(root, 'dist/main.cjs');

/** As entry points these get chunks of their own, which parts what a start needs from what it seldom does. */
const KEPT_APART = [
  'src/config/settings-schema.ts',
  'src/config/provider-presets.ts',
  'src/registry/validation.ts',
  'src/stream/reply-parser.ts',
  'src/ui/pane/markdown-view.ts',
  'src/ui/pane/request-editor.ts',
];
/** Nothing relies on these having been loaded. The files of tools/ are not among them: loading one defines it. */
const HARMLESS_TO_DELAY = /^src\/|(?:^|\/)(?:zod|smol-toml|diff|unbash|chalk|marked|pi-tui|get-east-asian-width)\//;
const REQUIRED_CHUNK = /(var \w+ = )?require\("(\.\/chunk-\w+\.cjs|node:\w+)"\);/g;
const FILE_URL = "const __file_url = require('node:url').pathToFileURL(__filename).href;";

export async function bundleProgram(options) {
  const { metafile, outputFiles } = await build({
    ...options,
    entryPoints: ['src/cli/main.ts', ...KEPT_APART],
    entryNames: '[name]',
    outExtension: { '.js': '.cjs' },
    plugins: [inlinedResults(options), delayedUnicodeTables, delayedChildProcess],
  });
  const eager = Object.entries(metafile.outputs)
    .filter(([, { inputs }]) => Object.keys(inputs).some((path) => !HARMLESS_TO_DELAY.test(path)))
    .map(([path]) => `./${basename(path)}`);
  const files = await Promise.all(
    outputFiles.map(async ({ path, text }) => ({ path, contents: await asScript(text, new Set(eager)) })),
  );
  // The first line of the main file tells this build from any other.
  const digest = files.reduce((hash, { contents }) => hash.update(contents), createHash('sha256')).digest('hex');
  const main = files.find(({ path }) => path === MAIN);
  main.contents = `// ${digest}\n${main.contents}`;
  return { metafile, outputFiles: files };
}

/** esbuild splits only ES modules, and Node 20 can keep the compiled code only of scripts. */
async function asScript(module, eager) {
  const { code } = await transform(module, {
    format: 'cjs',
    platform: 'node',
    target: 'node20',
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': '__file_url' },
    banner: `'use strict';${module.includes('import.meta.url') ? FILE_URL : ''}`,
  });
  // Each imported name is read from its module's object where it is used, so the module can wait until then.
  const delayed = code.replace(REQUIRED_CHUNK, (statement, declaration, name) => {
    if (eager.has(name)) return statement;
    return declaration ? `${declaration}(require.later ?? require)("${name}");` : '';
  });
  return (await transform(delayed, { format: 'cjs', target: 'node20', minify: true, lineLimit: 200 })).code;
}

/** Each of these files exports one function, whose result is worked out here from the settings' schema. */
const INLINED = /\/src\/config\/(?:default-settings|plain-rules)\.ts$/;

function inlinedResults(options) {
  async function inline({ path }) {
    const [[name, result]] = Object.entries(await evaluate({ ...options, entryPoints: [path] }));
    return { contents: `export const ${name} = () => (${JSON.stringify(result())});` };
  }
  return { name: 'inlined-results', setup: (build) => build.onLoad({ filter: INLINED }, inline) };
}

/** pi-tui makes these as it loads, which takes longer than Node takes to start. Plain text needs few of them. */
const UNICODE_TABLES = { zeroWidthRegex: 'test', rgiEmojiRegex: 'test' };
const SEGMENTER = /^const segmenter = .*$/m;

const delayedUnicodeTables = {
  name: 'delayed-unicode-tables',
  setup(build) {
    build.onLoad({ filter: /\/pi-tui\/dist\/utils\.js$/ }, ({ path }) => {
      let contents = readFileSync(path, 'utf8');
      if (!SEGMENTER.test(contents)) throw new Error('pi-tui makes its segmenter elsewhere now. Update SEGMENTER.');
      const graphemes = JSON.stringify(join(root, 'src/ui/text/graphemes.ts'));
      contents = contents.replace(SEGMENTER, () => `import { graphemes as segmenter } from ${graphemes};`);
      for (const [name, method] of Object.entries(UNICODE_TABLES)) {
        const declaration = new RegExp(`^const ${name} = (.*);$`, 'm');
        if (!declaration.test(contents)) throw new Error(`pi-tui has no ${name} now. Update UNICODE_TABLES.`);
        const delayed = `{ ${method}(text) { return (this.made ??= $1).${method}(text); } }`;
        contents = contents.replace(declaration, `const ${name} = ${delayed};`);
      }
      return { contents };
    });
  },
};

/** commander needs it only for a subcommand that is a program of its own, and it brings in Node's networking. */
const delayedChildProcess = {
  name: 'delayed-child-process',
  setup(build) {
    build.onLoad({ filter: /\/commander\/lib\/command\.js$/ }, ({ path }) => {
      const eager = "require('node:child_process')";
      return { contents: readFileSync(path, 'utf8').replace(eager, `{ get spawn() { return ${eager}.spawn; } }`) };
    });
  },
};
