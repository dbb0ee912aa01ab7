import { basename } from 'node:path';
import { countDeletion } from '../../command/effects/deletions.js';
import { overwriteWarning } from '../../command/effects/overwrites.js';
import { changesNothing, reachOf } from '../../command/effects/reach.js';
import { applyPatterns } from '../../command/patterns.js';
import { rateCommand } from '../../command/risk/rate.js';
import { whyUnfit } from '../../command/unfit.js';
import { currentEnvironment } from '../../config/environment.js';
import { homeFolder } from '../../config/paths.js';
import { loadSettings } from '../../config/settings.js';
import type { Risk, Target } from '../../core/approval.js';
import { Failure } from '../../core/failure.js';
import { counted, grouped } from '../../core/quantities.js';
import type { Rehearsal } from '../../core/rehearsal.js';
import type { ShellFacts } from '../../core/shell.js';
import { printable, printableJson } from '../../privacy/control-characters.js';
import { briefPath } from '../../system/paths.js';
import { quotePosix } from '../../terminal/subprocess/quoting.js';
import { promiseOf } from '../../undo/promise.js';
import { UndoStore } from '../../undo/store.js';
import { EXIT } from '../exit-status.js';

export interface CheckFlags {
  json?: boolean;
  rehearse?: boolean;
}

interface Report {
  risk: Risk;
  reasons: string[];
  targets?: Target[];
  preview?: string[];
  undo?: { possible: boolean; note: string };
}

const MAX_LINES = 20;

export async function check(words: string[], { json, rehearse }: CheckFlags): Promise<number> {
  const command = asCommandLine(words);
  if (!command.trim())
    throw new Failure('usage', "There is no command. Give one, as in: panemate check -- 'rm -rf build'");
  const environment = currentEnvironment();
  const program = basename(environment.SHELL || 'bash');
  const facts: ShellFacts = { program, cwd: process.cwd(), environment, aliases: new Map(), functions: new Set() };
  const [report, rehearsal] = await Promise.all([
    examine(command, facts),
    rehearse ? tryOut(command, facts) : undefined,
  ]);
  const { risk, reasons, targets = [], preview = [], undo } = report;
  const hits = targets.map(({ label, production }) => (production ? `PRODUCTION: ${label}` : label));
  const lines = [risk, ...[...hits, ...reasons, ...preview, ...(undo ? [undo.note] : [])].map((line) => `  ${line}`)];
  const text = json
    ? printableJson({ ...report, rehearsal: rehearsal && asJson(rehearsal) })
    : printable([...lines, ...(rehearsal ? asLines(rehearsal, facts) : [])].join('\n'));
  process.stdout.write(`${text}\n`);
  return EXIT.done;
}

/** One word is a whole line. Of several, one that holds a space was quoted when it was typed. */
function asCommandLine(words: string[]): string {
  if (words.length === 1) return words.join('');
  return words.map((word) => (/^$|[\s'"]/.test(word) ? quotePosix(word) : word)).join(' ');
}

async function tryOut(command: string, facts: ShellFacts): Promise<Rehearsal> {
  const unfit = whyUnfit(command);
  if (unfit) return { status: 'skipped', reason: unfit };
  const { rehearse } = await import('../../sandbox/rehearse.js');
  return rehearse(command, facts, new AbortController().signal);
}

function asJson(rehearsal: Rehearsal): object {
  const { exitCode = null, output = '', changes = [] } = rehearsal.status === 'skipped' ? {} : rehearsal;
  return { status: rehearsal.status, exit_code: exitCode, output, changes, reason: rehearsal.reason ?? null };
}

function asLines(rehearsal: Rehearsal, { cwd, environment }: ShellFacts): string[] {
  if (rehearsal.status === 'skipped') return [`not rehearsed: ${rehearsal.reason}`];
  const { status, reason, exitCode, changes, output } = rehearsal;
  const count = changes.length > 0 ? counted(changes.length, 'change') : 'no file changed';
  const summary = [exitCode === undefined ? [] : `exit ${exitCode}`, count, reason ?? []].flat().join(', ');
  const listed = changes.map(({ path, kind }) => `${kind} ${briefPath(path, cwd, homeFolder(environment))}`);
  const printed = output
    ? output
        .trimEnd()
        .split('\n')
        .map((line) => `| ${line}`)
    : [];
  return [
    `${status === 'cut' ? 'rehearsal cut short' : 'rehearsed'}: ${summary}`,
    ...firstOf(listed),
    ...firstOf(printed),
  ];
}

function firstOf(lines: string[]): string[] {
  const rest = lines.length > MAX_LINES ? [`and ${grouped(lines.length - MAX_LINES)} more`] : [];
  return [...lines.slice(0, MAX_LINES), ...rest].map((line) => `  ${line}`);
}

async function examine(command: string, facts: ShellFacts): Promise<Report> {
  const { environment } = facts;
  const settings = loadSettings(environment);
  const { risk, reasons, targets } = await rateCommand(command, facts, { lists: settings.targets });
  const unfit = whyUnfit(command);
  if (unfit) return { risk: 'danger', reasons: [`would be refused: ${unfit}`, ...reasons] };
  const pattern = applyPatterns(command, settings.commands, facts);
  if (pattern?.verdict === 'deny') reasons.unshift(`would be refused: your settings deny \`${pattern.pattern}\``);
  if (risk === 'read') return { risk, reasons };
  const reach = reachOf(command, facts);
  if (changesNothing(reach))
    return { risk, reasons, targets, preview: [], undo: { possible: false, note: 'changes no files' } };
  const store = new UndoStore(environment, settings.undo);
  const { possible, note } = promiseOf(await store.plan(reach), reach, store.home);
  const deletion = await countDeletion(reach, environment);
  const preview = [deletion?.note, overwriteWarning(command, facts)].flatMap((note) => note ?? []);
  return { risk, reasons, targets, preview, undo: { possible, note } };
}
