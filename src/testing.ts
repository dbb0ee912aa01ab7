import {
  endOfChunks,
  isBareMessage,
  type OllamaChunk,
  type ParsedReply,
  processOllamaChunk,
  type StreamOptions,
} from './stream/public.js';

/**
 * Runs chunks through the real stream parser, with no server. When every chunk is a bare message such as
 * `{ content: '...' }`, the done line is added, with `doneReason`.
 */
export function injectChunks(
  chunks: readonly OllamaChunk[],
  { tools, doneReason = 'stop' }: Pick<StreamOptions, 'tools'> & { doneReason?: 'stop' | 'length' } = {},
): Omit<ParsedReply, 'thinking'> {
  const state = { tools };
  for (const chunk of chunks) processOllamaChunk(chunk, state);
  if (chunks.every(isBareMessage)) processOllamaChunk({ done: true, done_reason: doneReason }, state);
  const { fullResponse, toolCalls, errors } = endOfChunks(state);
  return { fullResponse, toolCalls, errors };
}
