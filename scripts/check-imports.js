// Checks that imports point down the list of parts, with no cycles. Usage: check-imports.js [PROJECT_FOLDER]
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { root as ownRoot } from './checkout.js';

const project = process.argv[2] ?? ownRoot;
/** Each is a part of its own, so that no feature imports another. */
const FEATURES = existsSync(join(project, 'src/features'))
  ? readdirSync(join(project, 'src/features')).map((name) => `src/features/${name}`)
  : [];

/** From the top. A part may import its own files and the rows below it, but not the parts beside it. */
const LAYERS = [
  ['src/library.ts'],
  ['src/index.ts', 'src/testing.ts'],
  ['src/cli'],
  ['src/ui'],
  ['src/setup'],
  ['src/eval'],
  ['src/session'],
  [...FEATURES, 'src/fix'],
  ['src/one-command'],
  ['src/agent'],
  ['src/facts', 'src/convert'],
  ['src/models'],
  ['src/sandbox'],
  ['src/terminal', 'src/undo'],
  ['src/lsp'],
  ['src/browser'],
  ['src/files', 'src/web', 'src/mcp'],
  ['src/documents', 'src/pictures'],
  ['src/outbound'],
  ['src/store'],
  ['tools'],
  ['src/registry'],
  ['src/stream'],
  ['src/command'],
  ['src/text'],
  ['src/privacy'],
  ['src/config'],
  ['src/system'],
  ['src/core'],
];

/** A built-in tool may use only what a user's tool could. */
const TOOLS_MAY_IMPORT = ['src/registry', 'src/core'];

/** Narrower than the layers: a surface knows only the session's interface, and the command line never sees the loop. */
const MAY_NOT_IMPORT = {
  'src/cli': ['src/agent'],
  'src/ui': [
    'src/setup',
    'src/eval',
    'src/session',
    'src/fix',
    'src/one-command',
    'src/agent',
    'src/models',
    'src/store',
    ...FEATURES,
  ],
};

/** What may be written only in some places, with the reason. */
const RESERVED = [
  [
    /^import '/m,
    /^(tools\/built-in|src\/library|src\/session\/open)\.ts$/,
    'has a bare import, which the bundler may drop',
  ],
  [
    /['"](?:(?:node:)?child_process|execa)['"]|(?:from |\()'node-pty'/,
    /^src\/system\//,
    'starts programs, which is for src/system/run.ts',
  ],
  [/\bnew Conversation\(/, /^src\/session\/open\.ts$/, 'builds a conversation, which is for openSession'],
  [/\.present\(|\bnew Approver\(/, /^src\/agent\/gate\//, 'puts up a card, which is for the Gate'],
  // The proxy is the machine's, and this process's own folders must be guarded too.
  [
    /\bcurrentEnvironment\(\)/,
    /^src\/(cli\/|config\/|outbound\/proxy|command\/risk\/own-files)/,
    "reads this process's environment, where the session's is meant",
  ],
];

/** Type imports count too, so this reads the text: a compiler would drop them. */
const RELATIVE_IMPORT = /(?:\bfrom|\bimport\s*\(?)\s*['"](\.\.?\/[^'"]+)\.js['"]/g;

const partOf = (file) => LAYERS.flat().find((part) => file === part || file.startsWith(`${part}/`));
const depthOf = (part) => LAYERS.findIndex((row) => row.includes(part));

function readImports(root) {
  const files = readdirSync(root)
    .filter((folder) => folder === 'src' || folder === 'tools')
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((file) => join(folder, file)))
    .filter((file) => /\.tsx?$/.test(file));
  const sourceOf = (stem) => (files.includes(`${stem}.tsx`) ? `${stem}.tsx` : `${stem}.ts`);
  const importsOf = (file) =>
    [...readFileSync(join(root, file), 'utf8').matchAll(RELATIVE_IMPORT)].map(([, path]) =>
      sourceOf(join(dirname(file), path)),
    );
  return new Map(files.sort().map((file) => [file, [...new Set(importsOf(file))]]));
}

function isAllowed(from, to) {
  if (from === to) return true;
  if (MAY_NOT_IMPORT[from]?.includes(to)) return false;
  return from === 'tools' ? TOOLS_MAY_IMPORT.includes(to) : depthOf(to) > depthOf(from);
}

function* wrongDirections(imports) {
  for (const [file, targets] of imports) {
    const part = partOf(file);
    if (!part) yield `${file} is in no known part. Add its folder to LAYERS in scripts/check-imports.js.`;
    for (const target of part ? targets : []) {
      if (!isAllowed(part, partOf(target))) yield `${file} imports ${target}, which ${part} may not use.`;
    }
  }
}

function* outOfPlace(files) {
  for (const file of files) {
    const text = readFileSync(join(project, file), 'utf8');
    for (const [pattern, place, what] of RESERVED)
      if (pattern.test(text) && !place.test(file)) yield `${file} ${what}.`;
  }
}

function* cycles(imports) {
  const finished = new Set();
  function* visit(file, trail) {
    if (trail.includes(file)) yield `Cycle: ${[...trail.slice(trail.indexOf(file)), file].join(' -> ')}`;
    else if (!finished.has(file)) {
      for (const target of imports.get(file) ?? []) yield* visit(target, [...trail, file]);
      finished.add(file);
    }
  }
  for (const file of imports.keys()) yield* visit(file, []);
}

const imports = readImports(project);
const faults = [...wrongDirections(imports), ...outOfPlace(imports.keys()), ...cycles(imports)];
for (const fault of faults) console.error(fault);
if (faults.length > 0) process.exitCode = 1;
else console.log(`The imports of ${imports.size} files point down, with no cycles.`);
