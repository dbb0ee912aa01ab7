import { existsSync } from 'node:fs';

/**
 * Imports an entry point of the bundle, which an install from git builds here on its first use. No npm script can do that:
 * `npm install -g GIT_URL` breaks on any package with a `build`, `prepare`, `prepack` or install script.
 */
export async function loadBundle(entry, load = (url) => import(url)) {
  if (!existsSync(new URL('../dist/main.cjs', import.meta.url))) await buildOrExplain();
  return load(new URL(`../dist/${entry}.js`, import.meta.url));
}

export async function buildOrExplain() {
  const { fail, requireSupportedNode, root } = await import('./checkout.js');
  requireSupportedNode();
  try {
    const files = await (await import('./bundle.js')).bundle();
    if (root.endsWith('/lib/node_modules/panemate/')) (await import('./note-origin.js')).noteOrigin(root);
    return files;
  } catch (error) {
    // esbuild has printed each of these already.
    if (error.errors?.length) fail(`panemate could not be built. Put right the errors above, in ${root}.`);
    const cure = ['EACCES', 'EROFS', 'EPERM'].includes(error.code)
      ? 'Run `panemate --version` once as the user who installed it, as with sudo.'
      : 'Install it again, or in a clone run `npm start`.';
    fail(`panemate could not build itself (${error.message.split('\n')[0]}). ${cure}`);
  }
}
