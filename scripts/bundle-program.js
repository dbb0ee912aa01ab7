// The `panemate` command's part of the bundle: CommonJS chunks, which bin/run-cached.js runs from V8's compiled code.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build, transform } from 'esbuild';
import { root } from './checkout.js';

export const MAIN = join(root, 'dist/main.cjs');

/** As entry points these get chunks of their own, which parts what a start needs from what it seldom does. */
const KEPT_APART = [
  'src/config/settings-schema.ts',
  'src/config/provider-presets.ts',
  'src/registry/validation.ts',
  'src/stream/block-call.ts',
  'src/stream/reply-parser.ts',
  'src/ui/pane/markdown-view.ts',
  'src/ui/pane/request-editor.ts',
];
/** Nothing relies on these having been loaded. The files of tools/ are not among them: loading one defines it. */
const HARMLESS_TO_DELAY = /^src\/|(?:^|\/)(?:zod|smol-toml|diff|unbash|chalk|marked|pi-tui|get-east-asian-width)\//;
const REQUIRED_CHUNK = /(var \w+ = )?require\("(\.\/chunk-\w+\.cjs|node:[\w/]+)"\);/g;
const FILE_URL = "const __file_url = require('node:url').pathToFileURL(__filename).href;";

export async function bundleProgram(options) {
  const { metafile, outputFiles } = await build({
    ...options,
    entryPoints: ['src/cli/main.ts', ...KEPT_APART],
    entryNames: '[name]',
    outExtension: { '.js': '.cjs' },
    plugins: [inlinedDefaults(options), delayedUnicodeTables],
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

/** So that a start with no config.toml need not build the settings' schema. */
function inlinedDefaults(options) {
  async function inline({ path }) {
    const [{ text }] = (await build({ ...options, entryPoints: [path], splitting: false, format: 'cjs' })).outputFiles;
    const module = { exports: {} };
    new Function('module', text)(module);
    return { contents: `export const defaultSettings = () => (${JSON.stringify(module.exports.defaultSettings())});` };
  }
  return { name: 'inlined-defaults', setup: (build) => build.onLoad({ filter: /\/default-settings\.ts$/ }, inline) };
}

/**
 * The one patch of a dependency. pi-tui builds two Unicode tables as it loads, which takes as long as Node's whole
 * start, and plain text needs neither. Its version is pinned, and the build fails if a line has changed.
 */
const delayedUnicodeTables = {
  name: 'delayed-unicode-tables',
  setup(build) {
    const graphemes = JSON.stringify(join(root, 'src/ui/text/graphemes.ts'));
    const patches = [
      [/^const segmenter = .*$/m, () => `import { graphemes as segmenter } from ${graphemes};`],
      [/(?<=^const rgiEmojiRegex = ).*(?=;$)/m, '{ test(text) { return (this.made ??= $&).test(text); } }'],
    ];
    function patched(text, [line, replacement]) {
      if (!line.test(text)) throw new Error(`pi-tui has no line like ${line} now. Update delayedUnicodeTables.`);
      return text.replace(line, replacement);
    }
    build.onLoad({ filter: /\/pi-tui\/dist\/utils\.js$/ }, ({ path }) => ({
      contents: patches.reduce(patched, readFileSync(path, 'utf8')),
    }));
  },
};
