import type { Adviser } from '../../agent/adviser.js';
import { listFacts } from '../../store/facts.js';

const MAX_FACTS = 5;
const MAX_FACTS_BYTES = 700;

// These see lower case. With `i` they take longer to compile, and each start waits for that.
const ABOUT_MEMORY = /\b(?:remember|recall|memori[sz]e|(?:don['’]?t|do not|never) forget|from now on|keep in mind)\b/;
const ABOUT_PROGRESS = /\b(?:scratchpad|keep track|(?:your|the) progress)\b/;
const NUMBERED_STEP = /(?:^|\s)\d\d?[.)]\s/g;
const MIN_STEPS_OF_A_LONG_TASK = 4;

const factsAdviser: Adviser = {
  async forRequest(request, _place, { stateFolder, thread }) {
    const facts = stateFolder ? listFacts(stateFolder) : [];
    if (facts.length === 0) return undefined;
    const { linesWithin, relevantFacts } = await import('./relevance.js');
    const isUntold = (fact: string): boolean => !thread.history.some(({ message }) => message.content.includes(fact));
    const lines = linesWithin(relevantFacts(facts, request).slice(0, MAX_FACTS).filter(isUntold), MAX_FACTS_BYTES);
    return lines.length > 0 ? { text: ['[Remembered from earlier conversations]', ...lines].join('\n') } : undefined;
  },
};

const toolsAdviser: Adviser = {
  async forRequest(request) {
    const text = request.toLowerCase();
    const isLong = ABOUT_PROGRESS.test(text) || (text.match(NUMBERED_STEP) ?? []).length >= MIN_STEPS_OF_A_LONG_TASK;
    return { tools: [...(ABOUT_MEMORY.test(text) ? ['memory'] : []), ...(isLong ? ['scratchpad'] : [])] };
  },
};

export const memoryAdvisers: Adviser[] = [factsAdviser, toolsAdviser];
