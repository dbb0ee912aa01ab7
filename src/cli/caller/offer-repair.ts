import type { CommandRecord, ShellFacts } from '../../core/shell.js';
import { repairFailure } from '../../fix/repair-flow.js';
import { findProgram } from '../../system/programs.js';
import { EXIT, EXIT_BY_REASON } from '../exit-status.js';
import { withoutPane } from '../one-shot.js';
import type { CallerFlags } from './flags.js';
import { handOver } from './handover.js';

/** Finds a repair, has it confirmed, and runs it or hands it to the calling shell. Stdout carries only the handover. */
export function offerRepair(
  failed: CommandRecord,
  facts: ShellFacts,
  { model, provider, from }: CallerFlags,
): Promise<number> {
  const { cwd, program } = facts;
  const environment = {
    ...facts.environment,
    SHELL: findProgram(program, facts.environment, cwd) ?? facts.environment.SHELL,
  };
  const replies: string[] = [];
  return withoutPane(
    { flags: { model, provider, tools: '' }, replies, environment, cwd, printsToStderr: true },
    (session) =>
      session.perform(async (scope) => {
        try {
          const outcome = await repairFailure(failed, facts, { scope, handsOver: from !== undefined, replies });
          if (typeof outcome === 'string') return EXIT_BY_REASON[outcome];
          handOver(outcome.ticket, outcome.command);
          return EXIT.done;
        } catch (error) {
          if (scope.signal.aborted) return EXIT.interrupted;
          throw error;
        }
      }),
  );
}
