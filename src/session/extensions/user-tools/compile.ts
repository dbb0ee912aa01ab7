import { createHash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { BuildFailure, Plugin } from 'esbuild';
import * as z from 'zod';
import { Failure } from '../../../core/failure.js';
import { readStateFile, writeStateFile } from '../../../store/state-file.js';
import { readUserFile } from '../../../system/read-file.js';
import { writeWhole } from '../../../system/write-file.js';

/** The text of each module that an import of that name gets, whatever is installed. */
export type StandIns = Readonly<Record<string, string>>;

const manifestFile = z.object({
  version: z.literal(1),
  standIns: z.string(),
  /** Each source file with its stamp. */
  inputs: z.record(z.string(), z.string()),
});

const STAND_IN = 'stand-in';

/** stdout holds the answer, or the events of `--json`. */
const PRINTING = { console: '__console', 'process.stdout': 'process.stderr' };
const CONSOLE =
  "import { Console as __Console } from 'node:console'; const __console = new __Console(globalThis.process.stderr);";

/** The path of one ES module that holds `source` and all that it imports. Its source map is beside it, as `.map`. */
export async function compiled(source: string, cacheFolder: string, standIns: StandIns = {}): Promise<string> {
  const output = join(cacheFolder, `${digest(source)}.mjs`);
  const manifest = readStateFile(`${output}.json`, manifestFile);
  const standInDigest = digest(JSON.stringify([standIns, PRINTING]));
  const isFresh =
    manifest?.standIns === standInDigest &&
    Object.entries(manifest.inputs).every(([path, stamp]) => stampOf(path) === stamp);
  if (isFresh && existsSync(output)) return output;

  const sourceStamp = stampOf(source);
  const paths = await compile(source, output, standIns);
  const inputs = { ...Object.fromEntries(paths.map((path) => [path, stampOf(path)])), [source]: sourceStamp };
  await writeStateFile(`${output}.json`, { version: 1, standIns: standInDigest, inputs });
  return output;
}

/** Resolves to the files that were read. */
async function compile(source: string, output: string, standIns: StandIns): Promise<string[]> {
  const { build } = await import('esbuild');
  const folder = dirname(source);
  const url = JSON.stringify(pathToFileURL(source).href);
  const { outputFiles, metafile } = await build({
    absWorkingDir: folder,
    entryPoints: [source],
    outfile: output,
    bundle: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    // A tsconfig.json in a folder above could turn on the other kind of decorators.
    tsconfigRaw: '{}',
    define: {
      ...PRINTING,
      'import.meta.url': url,
      'import.meta.dirname': JSON.stringify(folder),
      'import.meta.filename': JSON.stringify(source),
    },
    banner: {
      js: `import { createRequire as __require_from } from 'node:module'; const require = __require_from(${url}); ${CONSOLE}`,
    },
    plugins: [standInPlugin(standIns), anyEncoding],
    sourcemap: 'external',
    sourcesContent: false,
    metafile: true,
    write: false,
    logLevel: 'silent',
  }).catch((error: BuildFailure) => {
    const [first] = error.errors ?? [];
    if (!first) throw error;
    const place = first.location ? `${resolve(folder, first.location.file)}, line ${first.location.line}` : source;
    throw new Failure('failed', `${place}: ${first.text}`, { cause: error });
  });
  for (const { path, contents } of outputFiles) await writeWhole(path, contents, { isPrivate: true });
  return Object.keys(metafile.inputs)
    .filter((path) => !path.startsWith(`${STAND_IN}:`))
    .map((path) => resolve(folder, path));
}

function standInPlugin(standIns: StandIns): Plugin {
  return {
    name: STAND_IN,
    setup(build) {
      build.onResolve({ filter: /^[^./]/ }, ({ path, importer }) => {
        // A package that the user installed may need its own version of zod.
        const keepsItsOwn = path !== 'panemate' && importer.includes('/node_modules/');
        return Object.hasOwn(standIns, path) && !keepsItsOwn ? { path, namespace: STAND_IN } : undefined;
      });
      build.onLoad({ filter: /./, namespace: STAND_IN }, ({ path }) => ({ contents: standIns[path] }));
    },
  };
}

/** esbuild reads only UTF-8, and knows an ending only in lower case. */
const anyEncoding: Plugin = {
  name: 'any-encoding',
  setup: (build) =>
    build.onLoad({ filter: /\.[cmCM]?[jtJT][sS]$/, namespace: 'file' }, ({ path }) =>
      path.includes('/node_modules/')
        ? undefined
        : { contents: readUserFile(path), loader: /ts$/i.test(path) ? 'ts' : 'js' },
    ),
};

function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : '';
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}
