import type { CommandLine, SimpleCommand, Word } from '../syntax/command.js';
import { parseCommandLine } from '../syntax/parse.js';
import { wordOf } from '../syntax/word.js';
import { rateLasting, ratePrefix } from './assignments.js';
import { callOf, programIn } from './call.js';
import { rateUnseenCode } from './downloads.js';
import { secretsIn } from './exposure.js';
import { brief, change, danger, type RiskFinding } from './finding.js';
import { isNumeric, printsNumber } from './origins.js';
import { rateCall } from './rate-call.js';
import { rateName } from './rate-name.js';
import { rateRedirect } from './rate-redirects.js';
import { rateScript } from './scripts/embedded.js';
import { type Site, SiteTracker } from './site.js';
import { fedPart, lastingAssignments, readingsOf, type Variables, variablesOf } from './variables.js';

/** After one of these, a folder may no longer hold what it holds now. */
const REARRANGERS = /^(mv|ln|mount|rsync|popd)$/;

/** Every finding on a parsed line. */
export async function rateLine(line: CommandLine, start: Site): Promise<RiskFinding[]> {
  const variables = variablesOf(line);
  const tracker = new SiteTracker(start);
  const findings = [
    ...line.errors.map((error) =>
      line.cutShort ? danger(`cannot be checked: ${error}`) : change(`is not valid bash: ${brief(error)}`),
    ),
    ...line.doubts.map(change),
    ...line.functions.map((name) => change(`defines the function ${brief(name)}`)),
    ...rateArithmetic(line, variables),
  ];
  if (line.cutShort) return findings;
  let mayTrustFiles = true;
  for (const command of line.commands) {
    if (!start.budget.allows(1)) break;
    const site = tracker.siteOf(command);
    const environment = site.facts?.environment ?? {};
    const read = (words: Word[]): Word[][] => readingsOf(words, command, variables, environment);
    const readings = command.name ? read([command.name, ...argumentsOf(command)]) : [];
    const own = [
      rateName(command, line, site),
      ...(command.name ? command.assignments.map(ratePrefix) : []),
      ...lastingAssignments(command).map((assignment) => rateLasting(assignment, environment)),
      ...command.redirects.flatMap((redirect) =>
        read([redirect.target])
          .flat()
          .map((target) => rateRedirect(redirect, target, command, site)),
      ),
    ];
    for (const [name, ...words] of readings) {
      const call = callOf(name ? programIn(name) : '', words, command, site);
      const isExplained = own[0]?.length !== 0;
      own.push(
        (await rateCall(call, mayTrustFiles)).filter((finding) => !isExplained || finding.risk === 'danger'),
        await rateScript(call, (inner) => rateLine(parseCommandLine(inner), site)),
        rateUnseenCode(call, line),
        call.program === 'test'
          ? []
          : words.flatMap(secretsIn).map((secret) => change(`uses the secret in $${secret}`)),
      );
    }
    findings.push(...explainAlias(command, own.flat()));
    for (const finding of own.flat()) findings.push(finding);
    tracker.follow(
      command,
      readings.map((words) => words.slice(1)),
    );
    mayTrustFiles &&= !REARRANGERS.test(command.program ?? '');
  }
  return findings;
}

/** Otherwise the reasons would be those of a program that the line does not name. */
function explainAlias({ program, context: { aliases } }: SimpleCommand, findings: RiskFinding[]): RiskFinding[] {
  const [alias] = aliases;
  if (!alias || !program || aliases.includes(program)) return [];
  const reason = `the alias ${brief(alias)} runs ${brief(program)}`;
  if (findings.some(({ risk }) => risk === 'danger')) return [danger(reason)];
  return findings.some(({ risk }) => risk === 'change') ? [change(reason)] : [];
}

/** `xargs` adds to the arguments, unless a placeholder says where its own go. */
export function argumentsOf(command: SimpleCommand): Word[] {
  const { args, context, wraps } = command;
  const isPlaced = args.some((word) => word.parts.some((part) => part.kind === 'fed'));
  const isAppended = context.fedBy && context.fedBy.program !== 'find' && !context.wrappers.at(-1)?.script?.length;
  return (isAppended || context.fedBy?.program === 'parallel') && !isPlaced && !wraps
    ? [...args, wordOf([fedPart(command)])]
    : args;
}

/** bash runs `cmd` when arithmetic meets the text `a[$(cmd)]`, so only numbers may reach it. */
function rateArithmetic(line: CommandLine, variables: Variables): RiskFinding[] {
  const values = line.arithmeticNames.flatMap((name) =>
    /^([\d@*_]|REPLY)$/.test(name) && !variables.has(name) ? undefined : (variables.get(name) ?? []),
  );
  const feeders = line.commands.filter(({ context }) => context.inArithmetic && !context.wrappers.length);
  const ends = feeders.filter((command) => !feeders.some(({ context }) => context.input.pipedFrom.includes(command)));
  const isSafe = values.every((value) => value && isNumeric(value)) && ends.every(printsNumber);
  return isSafe ? [] : [change('does arithmetic on text, which can run code')];
}
