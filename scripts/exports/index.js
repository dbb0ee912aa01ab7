import { loadBundle } from '../load-bundle.js';
import { loadNatively } from './load-natively.js';

export const { getToolHandler, loadSecrets, parseOllamaStream, processOllamaChunk, tool } = await loadBundle(
  'index',
  loadNatively,
);
