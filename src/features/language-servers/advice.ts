import type { Advice } from '../../agent/adviser.js';
import type { FileContext } from '../../agent/gate/locate.js';
import type { Job } from '../../agent/job.js';
import { fence } from '../../agent/wording/request.js';
import { parseName } from '../../lsp/symbols.js';
import { describeSymbol } from './describe-symbol.js';
import { questionIn } from './questions.js';
import type { Servers } from './servers.js';

const TOOL = 'find_symbol';
/** About 300 tokens. */
const FACT_BYTES = 1000;

/** A small model rarely asks for a tool, so a question about a name is looked up for it. */
export async function advise(
  request: string,
  servers: Servers,
  { place, scope }: FileContext,
): Promise<Advice | undefined> {
  if (request.includes(TOOL)) return { tools: [TOOL] };
  const asked = questionIn(request);
  const symbol = asked && parseName(asked.name);
  const here = symbol && scope.thread.offeredTools.canHave(TOOL) ? await servers.at(place) : undefined;
  if (!asked || !symbol || !here?.isTrusted) return undefined;
  const isSmall = scope.models.current?.isSmall;
  const answers = isSmall && asked.isAll;
  const maxBytes = answers ? scope.thread.budget.askedBytes : FACT_BYTES;
  const found = await describeSymbol({ symbol, leavesOutUses: !asked.wantsUses, maxBytes }, here, servers, scope);
  if (!found) return undefined;
  const facts = [`The language server says of ${asked.name}:\n${fence('file', found)}`];
  return { facts, tools: isSmall ? [] : [TOOL], job: answers ? answering(found) : undefined };
}

/** The model would take many seconds to say the same, and might get a line wrong. */
function answering(found: string): Job {
  return {
    async lead({ scope: { thread, emit } }) {
      const ticks = '`'.repeat(Math.max(2, ...(found.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
      thread.add({ message: { role: 'assistant', content: 'There it is.', calls: [] }, gist: [] });
      emit({ type: 'text', text: `${ticks}text\n${found}\n${ticks}` });
      emit({ type: 'reply_end', cut: false });
      return 'complete';
    },
  };
}
