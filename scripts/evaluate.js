import { build } from 'esbuild';

/** Runs a part of the source during the build, and resolves to its exports. `options` name one entry point. */
export async function evaluate(options) {
  const [{ text }] = (await build({ ...options, splitting: false, format: 'cjs' })).outputFiles;
  const module = { exports: {} };
  new Function('module', text)(module);
  return module.exports;
}
