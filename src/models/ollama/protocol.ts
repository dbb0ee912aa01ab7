import type { ChatRequest } from '../../core/model.js';
import { asCodeBlocks } from '../block-protocol.js';
import { asPlainText } from '../text-protocol.js';
import type { ModelFacts } from './catalog.js';
import { familyOf } from './families.js';
import { withBridges } from './wire.js';

/** How a model is asked to make a call: through Ollama's tools, as JSON in its text, or as a shell code block. */
export type Protocol = 'native' | 'text' | 'blocks';

/** In parameters. Below this a model follows what it is shown, and not what it is told. */
const FEWEST_TO_FOLLOW_WORDS = 1e9;

export function protocolFor(model: ModelFacts): Protocol {
  if (isSmall(model)) return 'blocks';
  return model.canCallTools ? 'native' : 'text';
}

/** A code block can only stand for `run_command`, so without that tool calls are written as JSON. */
export function protocolOf({ tools }: ChatRequest, chosen: Protocol): Protocol {
  return chosen === 'blocks' && !tools.some(({ name }) => name === 'run_command') ? 'text' : chosen;
}

export function inProtocol(request: ChatRequest, protocol: Protocol, model: ModelFacts): ChatRequest {
  const bridged = model.hasGoTemplate ? request : withBridges(request);
  if (protocol === 'native') return bridged;
  if (protocol === 'text') return asPlainText(bridged);
  // A small model would copy a bridge, so here the user's messages are joined.
  const needsExamples = (model.parameters ?? FEWEST_TO_FOLLOW_WORDS) < FEWEST_TO_FOLLOW_WORDS;
  return asCodeBlocks(request, needsExamples ? 'tiny' : isSmall(model) ? 'small' : 'large');
}

export function isSmall({ family, name, parameters }: ModelFacts): boolean {
  return parameters !== undefined && parameters < familyOf(family, name).writesCallsFrom;
}
