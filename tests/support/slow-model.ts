import { flatten, sharedLength } from '../../src/models/ollama/prompt.js';
import { chatLine } from './scripted-ollama.js';

export const SMALL_MODEL = { name: 'scripted:3b', show: { model_info: { 'general.parameter_count': 3e9 } } };

/**
 * Replies for `scriptedOllama` from a server with one slot of cache, which reports 20 ms for each character that was not
 * in it. `reads` has the text that each request made it read.
 */
export function slowModel() {
  const reads = [];
  let cached = '';
  const says = (content) => (body, response) => {
    const text = flatten(body);
    reads.push(text.slice(sharedLength(text, cached)));
    cached = `${text}\0assistant\0${content}`;
    const usage = { prompt_eval_count: Math.ceil(text.length / 3), prompt_eval_duration: reads.at(-1).length * 2e7 };
    response.end(chatLine({ content }) + chatLine({}, { done: true, done_reason: 'stop', eval_count: 8, ...usage }));
  };
  return { reads, says, server: { models: [SMALL_MODEL], warmUp: says('') } };
}
