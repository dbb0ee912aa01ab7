import { loadBundle } from '../load-bundle.js';
import { loadNatively } from './load-natively.js';

export const { injectChunks } = await loadBundle('testing', loadNatively);
