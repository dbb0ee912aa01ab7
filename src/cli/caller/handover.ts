// No process can run a command in the shell that started it. So `fix` ends by printing the approved repair, the
// shell's function runs that, and a second process closes the books with the ticket that the first one wrote.
import { readFileSync } from 'node:fs';
import { currentEnvironment } from '../../config/environment.js';
import { stateFolder } from '../../config/paths.js';
import { Failure } from '../../core/failure.js';
import { learnFrom, type Ticket } from '../../fix/ticket.js';
import { appendAudit, auditEntry } from '../../store/audit-log.js';
import { EXIT } from '../exit-status.js';

/** The statuses of a job that was stopped, and may yet be resumed, on Linux and on macOS. */
const SUSPENDED = [145, 146, 147, 148, 149, 150];

export function handOver(ticket: Ticket, command: string): void {
  process.stdout.write(`${JSON.stringify(ticket)}\n${command}\n`);
}

export async function finishHandover(exitCode: number): Promise<number> {
  const environment = currentEnvironment();
  const ticket = readTicket();
  const [{ UndoStore }, { loadSettings }] = await Promise.all([
    import('../../undo/store.js'),
    import('../../config/settings.js'),
  ]);
  await new UndoStore(environment, loadSettings(environment).undo).closeLeft(
    ticket.callId,
    SUSPENDED.includes(exitCode),
  );
  const status = exitCode === 0 ? 'ok' : 'error';
  const result = { call_id: ticket.callId, name: 'run_command', status, output: `[exit code ${exitCode}]` };
  await appendAudit(stateFolder(environment), [auditEntry(ticket.conversation, { type: 'result', ...result })], String);
  await learnFrom(ticket, exitCode, environment);
  return EXIT.done;
}

function readTicket(): Ticket {
  try {
    const ticket: Ticket = JSON.parse(readFileSync(0, 'utf8'));
    if (typeof ticket.callId === 'string') return ticket;
  } catch {
    // Reported below.
  }
  throw new Failure('usage', "--ended is for the shell's `fix` function. Run `fix` with no flag.");
}
