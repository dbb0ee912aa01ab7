import { environmentOf } from '../../agent/gate/locate.js';
import type { CallScope } from '../../agent/scope.js';
import { fence } from '../../agent/wording/request.js';
import { Failure } from '../../core/failure.js';
import { localTime } from '../../core/quantities.js';
import type { ToolResult } from '../../registry/contract.js';
import type { Capabilities } from '../../registry/host.js';
import { clipOutput } from '../../terminal/output/clip.js';
import { searchHistory } from './search.js';

const MAX_MATCHES = 6;
const MAX_COMMAND_BYTES = 500;
const HEADING = 'Show the model this from your history, with secrets withheld:\n';

export function capabilities(call: CallScope): Capabilities['history'] {
  return { search: (words) => search(words, call) };
}

/** The card has the very lines that the model then gets. */
async function search(words: string, { scope, approved }: CallScope): Promise<ToolResult> {
  if (approved?.kind === 'other')
    return { action: 'result', output: fence('history', approved.summary.slice(HEADING.length)) };
  if (!scope.environment) throw new Failure('failed', 'There is no history here. Go on without it.');
  const environment = { ...scope.environment, ...(await environmentOf(scope)) };
  const { matches, hasMore, problems } = await searchHistory(words.split(/\s+/), MAX_MATCHES, environment, scope.vault);
  for (const message of problems) scope.emit({ type: 'notice', message });
  const unread = problems.length > 0 ? ' Some of the history could not be read.' : '';
  if (matches.length === 0) return { action: 'result', output: `No command has all of those words.${unread}` };
  const lines = matches.map(({ command, timeMs }) => {
    const day = timeMs ? `${localTime(new Date(timeMs)).slice(0, 10)}  ` : '';
    return day + clipOutput(command, MAX_COMMAND_BYTES);
  });
  const summary = HEADING + [...lines, ...(hasMore ? ['[There are older ones.]'] : [])].join('\n');
  return { action: 'propose', proposal: { kind: 'other', summary, risk: 'read', verb: 'show' } };
}
