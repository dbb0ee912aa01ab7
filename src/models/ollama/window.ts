import type { ModelFacts } from './catalog.js';
import { GIB } from './hardware.js';

const SMALLEST = 4096;
/** Small models lose the thread in more, and a cache of this size still fits beside them on a common GPU. */
const LARGEST = 32_768;
const MAX_CACHE_BYTES = 2.5 * GIB;
const CLOUD_WINDOW = 65_536;

/** Those of a 4-bit model with 8 key-value heads, for a server that does not tell. */
const USUAL = { bytesPerParameter: 0.65, cacheBytesPerToken: 128 * 1024 };

/** The largest power of two whose cache fits beside the weights, with memory left for the user's own work. */
export function sizeWindow(model: ModelFacts, memoryBytes: number): number {
  if (model.cloudHost) return CLOUD_WINDOW;
  const besideWeights = memoryBytes * 0.7 - (model.parameters ?? 0) * USUAL.bytesPerParameter;
  const room = Math.min(besideWeights, memoryBytes / 6, MAX_CACHE_BYTES);
  const tokens = room / (model.cacheBytesPerToken ?? USUAL.cacheBytesPerToken);
  return 2 ** Math.floor(Math.log2(Math.min(Math.max(tokens, SMALLEST), LARGEST)));
}
