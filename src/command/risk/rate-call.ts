import { deletesOnlyBuildFolders } from './build-folders.js';
import type { Call } from './call.js';
import { rateExposure } from './exposure.js';
import { FILE_ROLES } from './file-roles.js';
import { brief, change, type RiskFinding } from './finding.js';
import { repositoryRunsProgram } from './git-programs.js';
import { isOpaque } from './origins.js';
import { fits, isConditional, isOn } from './rule.js';
import { RULES } from './rules/all.js';
import { asksForHelp } from './rules/help.js';
import { onlyAsks } from './rules/queries.js';
import { rateMentions, rateWrite } from './writes.js';

/** Their flags cannot do harm from just any position, so an argument of unknown value is safe. */
const STEADY = 'echo|test|printf|grep|cd|printenv|diff|ps';

/** Rates a program and its arguments by the rules and by what becomes of its files. */
export async function rateCall(call: Call, mayTrustFiles: boolean): Promise<RiskFinding[]> {
  if (asksForHelp(call)) return [{ risk: 'read', reason: 'prints help or a version' }];
  if (onlyAsks(call)) return [{ risk: 'read', reason: 'only answers a question' }];
  if (mayTrustFiles && (await deletesOnlyBuildFolders(call))) return [change('deletes build folders that git ignores')];
  const roles = FILE_ROLES.filter((role) => isOn(role.on, call));
  const findings: RiskFinding[] = [
    ...RULES.filter((rule) => fits(rule, call)),
    ...roles.flatMap(({ verb, exposes, writes }) => [
      ...(exposes?.(call) ?? []).flatMap((word) => rateExposure(word, call.site, verb)),
      ...(writes?.(call) ?? []).flatMap((word) => rateWrite(word, call.site, verb)),
    ]),
  ];
  if (findings.length === 0) findings.push(change(`runs ${brief(titleOf(call))}, which is not known to be harmless`));
  const onlyReads = findings.every((finding) => finding.risk === 'read');
  if (!onlyReads && roles.length === 0 && !call.command.wraps && call.program !== 'mkdir') {
    const { text } = call.command.context.input;
    findings.push(...rateMentions([...call.words, ...(text ? [text] : [])], call.site));
  }
  if (onlyReads && call.program === 'git' && call.operands[0] !== 'config' && repositoryRunsProgram(call)) {
    findings.push(change("may run a program that this repository's own settings name"));
  }
  const flagsMatter =
    roles.some((role) => role.writes) || RULES.some((rule) => isConditional(rule) && isOn(rule.on, call));
  if (onlyReads && flagsMatter && !isOn(STEADY, call) && mayHideFlag(call)) {
    findings.push(change(`gives ${call.program} an argument that is known only once it runs`));
  }
  return findings;
}

function mayHideFlag({ args, words }: Call): boolean {
  const couldBeFlag = args.operands.slice(0, args.separatorAt).some(({ parts: [first] }) => first && isOpaque(first));
  const isFlagUnfinished = words.some(
    ({ parts: [first, second] }) => second && isOpaque(second) && /^--?[\w-]*$/.test(first?.text ?? ''),
  );
  return couldBeFlag || isFlagUnfinished;
}

function titleOf({ program, operands: [first = ''], sureOperands }: Call): string {
  return sureOperands > 0 && /^[a-z][a-z-]*$/.test(first) ? `${program} ${first}` : program;
}
