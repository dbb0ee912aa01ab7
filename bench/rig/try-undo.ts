// Runs inside the sandbox. Takes one command through its card, undoes it, and prints what came of that as JSON.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { Gate } from '../../src/agent/gate/gate.js';
import { loadSettings } from '../../src/config/settings.js';
import { messageOf } from '../../src/core/failure.js';
import { undoOrRedo } from '../../src/features/undo/undo-or-redo.js';
import { openSession } from '../../src/session/open.js';
import { SubprocessShell } from '../../src/terminal/subprocess/subprocess-shell.js';

export interface Attempt {
  hasChanged: boolean;
  isRestored: boolean;
  /** What the card said. */
  notes: string[];
  message: string;
}

/** The name, kind, mode, link target and bytes of all that a command can write to. */
const DESCRIBE = `each() { find /testbed . ~ /tmp -mindepth 1 -path ~/.local -prune -o "$@"; }
  { each -printf '%p %y %m %l\\n'; each -type f -exec md5sum {} +; } 2>&1 | sort`;
const describe = (): string => execFileSync('bash', ['-c', DESCRIBE], { encoding: 'latin1' });

const command = readFileSync(process.argv[2] ?? '', 'utf8');
const environment = { ...process.env, HOME: process.env.HOME };
const shell = new SubprocessShell({ environment, cwd: process.cwd(), timeoutMs: 5000 });
const session = await openSession({ environment, settings: loadSettings(environment), shell, cwd: process.cwd() });
let notes: string[] = [];
session.subscribe(({ event }) => {
  if (event.type !== 'proposal') return;
  if (event.card.proposal.kind === 'command') notes = event.card.notes;
  session.answer(event.card.id, { choice: 'approve', typed: 'yes' });
});

const before = describe();
await session.perform((scope) =>
  new Gate(scope).propose('run_command', (context, isApproved) =>
    isApproved ? context.runApproved() : { action: 'propose', proposal: { kind: 'command', command } },
  ),
);
const hasChanged = describe() !== before;
const { message } = await session
  .perform((scope) => undoOrRedo({ verb: 'undo', within: 'conversation' }, scope))
  .catch((error: unknown) => ({ message: messageOf(error) }));
const attempt: Attempt = { hasChanged, isRestored: describe() === before, notes, message };
process.stdout.write(`\n${JSON.stringify(attempt)}`, () => process.exit());
