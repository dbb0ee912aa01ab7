// Checks that imports point down the list of parts, with no cycles. Usage: check-imports.js [PROJECT_FOLDER]
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { root as ownRoot } from './checkout.js';

/** From the top. A part may import its own files and the rows below it, but not the parts beside it. */
const LAYERS = [
  ['src/index.ts', 'src/testing.ts'],
  ['src/cli'],
  ['src/ui'],
  ['src/setup'],
  ['src/eval'],
  ['src/agent'],
  ['src/models'],
  ['src/terminal', 'src/undo'],
  ['src/files', 'src/web', 'src/mcp'],
  ['src/outbound'],
  ['src/store'],
  ['tools'],
  ['src/registry'],
  ['src/stream'],
  ['src/command'],
  ['src/privacy'],
  ['src/config'],
  ['src/system'],
  ['src/core'],
];

/** A built-in tool may use only what a user's tool could. */
const TOOLS_MAY_IMPORT = ['src/registry', 'src/core'];

/** Type imports count too, so this reads the text: a compiler would drop them. */
const RELATIVE_IMPORT = /(?:\bfrom|\bimport\s*\(?)\s*['"](\.\.?\/[^'"]+)\.js['"]/g;

const partOf = (file) => LAYERS.flat().find((part) => file === part || file.startsWith(`${part}/`));
const depthOf = (part) => LAYERS.findIndex((row) => row.includes(part));

function readImports(root) {
  const files = readdirSync(root)
    .filter((folder) => folder === 'src' || folder === 'tools')
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((file) => join(folder, file)))
    .filter((file) => file.endsWith('.ts'));
  const importsOf = (file) =>
    [...readFileSync(join(root, file), 'utf8').matchAll(RELATIVE_IMPORT)].map(([, path]) =>
      join(dirname(file), `${path}.ts`),
    );
  return new Map(files.sort().map((file) => [file, [...new Set(importsOf(file))]]));
}

function isAllowed(from, to) {
  if (from === to) return true;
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

const imports = readImports(process.argv[2] ?? ownRoot);
const faults = [...wrongDirections(imports), ...cycles(imports)];
for (const fault of faults) console.error(fault);
if (faults.length > 0) process.exitCode = 1;
else console.log(`The imports of ${imports.size} files point down, with no cycles.`);
