import { Failure } from '../../core/failure.js';
import { LOADING_LINES } from '../../terminal/copilot-pane/loading.js';

export function init(what: string): number {
  const line = Object.entries(LOADING_LINES).find(([name]) => name === what)?.[1];
  if (!line) {
    const known = Object.keys(LOADING_LINES).join(', ');
    throw new Failure('usage', `There is no integration for "${what}". Choose one of ${known}.`);
  }
  process.stdout.write(`${line()}\n`);
  return 0;
}
