import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

/** vitest compiles a linked package again, which is slow and breaks the bundle. It leaves `require` to Node. */
export function loadNatively(url) {
  return process.features.require_module ? createRequire(url)(fileURLToPath(url)) : import(url);
}
