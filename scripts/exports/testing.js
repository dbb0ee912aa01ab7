import { loadBundle } from '../load-bundle.js';

export const { injectChunks } = await loadBundle('testing');
