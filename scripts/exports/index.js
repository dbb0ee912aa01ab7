import { loadBundle } from '../load-bundle.js';

export const { getToolHandler, loadSecrets, parseOllamaStream, processOllamaChunk, tool } = await loadBundle('index');
