import type { Risk, Target } from '../../core/approval.js';
import type { ShellFacts } from '../../core/shell.js';
import type { CommandLine } from '../syntax/command.js';
import { fragmentsOf, mayRunComments } from '../syntax/fragments.js';
import { parseCommandLine } from '../syntax/parse.js';
import type { TargetTerms } from '../targets/targets.js';
import { change, danger, type RiskFinding } from './finding.js';
import { rateLine } from './rate-line.js';
import { firstSite, type Site } from './site.js';

export interface Rating {
  risk: Risk;
  /** Short phrases for a card, harshest first. */
  reasons: string[];
  /** Those of them that a count of what is deleted makes needless. */
  ofDeletions?: string[];
  targets?: Target[];
}

const HARSHEST_FIRST: Risk[] = ['danger', 'change', 'read'];
const MAX_REASONS = 6;

/**
 * Rates a command line without running any of it. With no `facts` the shell is unknown, and no file is touched.
 * With `terms`, what the line will hit is looked up too, and counts.
 */
export async function rateCommand(command: string, facts?: ShellFacts, terms?: TargetTerms): Promise<Rating> {
  const line = parseCommandLine(command, facts?.aliases);
  const site = firstSite(facts);
  const findings = await rateLine(line, site);
  // No program that has a target is rated `read`.
  const mayAim = terms && findings.some(({ risk }) => risk !== 'read');
  const aim = mayAim ? await (await import('../targets/targets.js')).aimOf(command, line, facts, terms) : undefined;
  const rating = summarise([
    ...(aim?.danger ? [danger(aim.danger)] : []),
    ...findings,
    ...(await dangersInFragments(command, line, site)),
    ...(await rateCommentsAsWords(command, line, site, findings)),
    ...(site.budget.isSpent ? [danger('cannot be checked: names too many files or commands')] : []),
  ]);
  return aim?.targets.length ? { ...rating, targets: aim.targets } : rating;
}

async function dangersInFragments(command: string, line: CommandLine, site: Site): Promise<RiskFinding[]> {
  if (line.cutShort || line.errors.length + line.doubts.length === 0) return [];
  const findings: RiskFinding[][] = [];
  for (const fragment of fragmentsOf(command, site.facts?.aliases)) findings.push(await rateLine(fragment, site));
  return findings.flat().filter((finding) => finding.risk === 'danger');
}

async function rateCommentsAsWords(
  command: string,
  line: CommandLine,
  site: Site,
  known: RiskFinding[],
): Promise<RiskFinding[]> {
  const { facts } = site;
  if (line.cutShort || !mayRunComments(line, facts?.program)) return [];
  // A line that starts with `#` only fails to find a program of that name.
  const asWords = command.replace(/^([ \t]*)#/gm, '$1: ').replace(/(?<=[\s;&|])#/g, '\\#');
  const reread = parseCommandLine(asWords, facts?.aliases);
  const findings = await rateLine(reread.cutShort ? reread : { ...reread, errors: [] }, site);
  const plain = new Set(known.map(({ reason }) => reason));
  const added = findings.filter(({ risk, reason }) => risk !== 'read' && !plain.has(reason));
  if (added.length === 0) return [];
  return [change('holds a comment that zsh may run'), ...(facts ? added : [])];
}

function summarise(findings: RiskFinding[]): Rating {
  const risk = HARSHEST_FIRST.find((level) => findings.some((finding) => finding.risk === level)) ?? 'read';
  const levels = HARSHEST_FIRST.filter((level) => level !== 'read' || risk === 'read');
  const reasons = levels.flatMap((level) =>
    findings.filter((finding) => finding.risk === level).map(({ reason }) => reason),
  );
  const rating = {
    risk,
    reasons: reasons.length > 0 ? [...new Set(reasons)].slice(0, MAX_REASONS) : ['runs no program'],
  };
  const ofDeletions = findings.filter(({ isDeletion }) => isDeletion).map(({ reason }) => reason);
  return ofDeletions.length > 0 ? { ...rating, ofDeletions } : rating;
}
