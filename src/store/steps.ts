import { type Answer, approves } from '../core/approval.js';
import { isFields, parseJson } from '../stream/json-value.js';
import { auditFiles } from './audit-log.js';
import { blocksFromEnd } from './blocks.js';

/** A command or an edit that was carried out, as the audit log has it: with placeholders for its secrets. */
export interface Step {
  time: string;
  conversation: string;
  call_id: string;
  kind: 'command' | 'edit';
  command?: string;
  path?: string;
  paths?: string[];
  host?: string;
  cwd?: string;
  /** The shell or REPL that took the command. */
  program?: string;
  remote?: boolean;
  hasWorked: boolean;
}

const PROPOSAL_START = /\n\{[^\n]{0,120}"type":"proposal"/;
/** The gate's own line, which release 0.1.0 recorded in place of the field. */
const ENDED_WELL = /^\[exit code 0, finished in [^\]\n]+\]$/m;

/** The latest first. Parsing is the slow part, so `mayHold` gets a look at each block's raw text. */
export function* stepsTaken(stateFolder: string, mayHold: (text: string) => boolean): Generator<Step> {
  // A result can come long after its proposal, but is always read before it.
  const results = new Map<string, string>();
  for (const path of auditFiles(stateFolder).toReversed()) {
    for (const block of blocksFromEnd(path, [PROPOSAL_START, /\n/])) {
      const text = block.toString();
      if (mayHold(text)) yield* stepsIn(text, results);
    }
  }
}

function* stepsIn(text: string, outcomes: Map<string, string>): Generator<Step> {
  for (const line of text.split('\n').reverse()) {
    const record = parseJson(line);
    if (!isFields(record)) continue;
    const { type, id, call_id: call, kind } = record;
    if (type === 'answer' && isApproval(String(record.choice))) outcomes.set(String(id), 'approved');
    if (type === 'result') outcomes.set(String(call), outcomeOf(record));
    if (type !== 'proposal' || !outcomes.delete(String(id)) || (kind !== 'command' && kind !== 'edit')) continue;
    const outcome = outcomes.get(String(call));
    // An earlier card of the same call was drawn again, and did not run.
    outcomes.set(String(call), 'refused');
    if (outcome === 'refused' || outcome === 'declined') continue;
    yield { ...(record as unknown as Step), hasWorked: outcome === 'ok' };
  }
}

function isApproval(choice: string): boolean {
  return choice !== 'withdrawn' && choice !== 'lapsed' && approves(choice as Answer['choice']);
}

/** A command that was left running has no error, but is not known to have worked. */
function outcomeOf({ status, name, exit_code: code, output }: Record<string, unknown>): string {
  const isOpen = status === 'ok' && name === 'run_command' && code !== 0 && !ENDED_WELL.test(String(output));
  return isOpen ? 'open' : String(status);
}
