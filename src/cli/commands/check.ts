import { basename } from 'node:path';
import { countDeletion } from '../../command/effects/deletions.js';
import { changesNothing, reachOf } from '../../command/effects/reach.js';
import { applyPatterns } from '../../command/patterns.js';
import { rateCommand } from '../../command/risk/rate.js';
import { whyUnfit } from '../../command/unfit.js';
import { currentEnvironment } from '../../config/environment.js';
import { loadSettings } from '../../config/settings.js';
import type { Risk } from '../../core/approval.js';
import { Failure } from '../../core/failure.js';
import type { ShellFacts } from '../../core/shell.js';
import { printable, printableJson } from '../../privacy/control-characters.js';
import { quotePosix } from '../../terminal/subprocess/quoting.js';
import { promiseOf } from '../../undo/promise.js';
import { UndoStore } from '../../undo/store.js';
import { EXIT } from '../exit-status.js';

interface Report {
  risk: Risk;
  reasons: string[];
  preview?: string[];
  undo?: { possible: boolean; note: string };
}

export async function check(words: string[], { json }: { json?: boolean }): Promise<number> {
  const command = asCommandLine(words);
  if (!command.trim())
    throw new Failure('usage', "There is no command. Give one, as in: panemate check -- 'rm -rf build'");
  const report = await examine(command);
  const { risk, reasons, preview = [], undo } = report;
  const lines = [risk, ...[...reasons, ...preview, ...(undo ? [undo.note] : [])].map((line) => `  ${line}`)];
  process.stdout.write(`${json ? printableJson(report) : printable(lines.join('\n'))}\n`);
  return EXIT.done;
}

/** One word is a whole line. Of several, one that holds a space was quoted when it was typed. */
function asCommandLine(words: string[]): string {
  if (words.length === 1) return words.join('');
  return words.map((word) => (/^$|[\s'"]/.test(word) ? quotePosix(word) : word)).join(' ');
}

async function examine(command: string): Promise<Report> {
  const environment = currentEnvironment();
  const program = basename(environment.SHELL || 'bash');
  const facts: ShellFacts = { program, cwd: process.cwd(), environment, aliases: new Map(), functions: new Set() };
  const { risk, reasons } = await rateCommand(command, facts);
  const unfit = whyUnfit(command);
  if (unfit) return { risk: 'danger', reasons: [`would be refused: ${unfit}`, ...reasons] };
  const settings = loadSettings(environment);
  const pattern = applyPatterns(command, settings.commands, facts);
  if (pattern?.verdict === 'deny') reasons.unshift(`would be refused: your settings deny \`${pattern.pattern}\``);
  if (risk === 'read') return { risk, reasons };
  const reach = reachOf(command, facts);
  if (changesNothing(reach)) return { risk, reasons, preview: [], undo: { possible: false, note: 'changes no files' } };
  const store = new UndoStore(environment, settings.undo);
  const { possible, note } = promiseOf(await store.plan(reach), reach, store.home);
  const deletion = await countDeletion(reach, environment);
  return { risk, reasons, preview: deletion ? [deletion.note] : [], undo: { possible, note } };
}
