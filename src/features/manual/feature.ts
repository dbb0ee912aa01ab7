import { ReadManual } from '../../../tools/read-manual.js';
import type { Feature } from '../../agent/feature.js';

export const manual: Feature = {
  tools: [ReadManual],
  start: () => ({ capabilities: { manual: async (call) => (await import('./capabilities.js')).capabilities(call) } }),
};
