import { namesIn } from '../syntax/flags.js';
import type { Call } from './call.js';
import type { RiskFinding } from './finding.js';
import { fitsWildcard } from './glob.js';

/** Every rule that fits a command applies, and the harshest stands. Only a `read` rule can prove one harmless. */
export interface Rule extends RiskFinding {
  /**
   * Forms between commas. Each is a program and its first operands, with `|` between choices, `*` for any text and
   * `$` for "no more operands": `git stash drop|clear, git remote $`.
   */
  on: string;
  /** One of these flags is given. */
  flags?: string;
  /** None of these flags is given. */
  unless?: string;
  /** No flag but these is given. `*` stands for any text. */
  only?: string;
  /** Some operand fits. */
  operand?: RegExp;
  when?: (call: Call) => boolean;
  /** A command that the rule catches. */
  hit: string;
  /** A like command that it lets by, and that is rated otherwise. */
  miss: string;
}

export type Conditions = Pick<Rule, 'flags' | 'unless' | 'only' | 'operand' | 'when'>;
type Examples = [hit: string, miss: string];

function ruleOf(risk: Rule['risk']) {
  return (on: string, reason: string, [hit, miss]: Examples, conditions?: Conditions): Rule => ({
    risk,
    on,
    reason,
    hit,
    miss,
    ...conditions,
  });
}

export const reads = ruleOf('read');
export const changes = ruleOf('change');
export const endangers = ruleOf('danger');

export function isConditional({ flags, unless, only, operand, when }: Rule): boolean {
  return [flags, unless, only, operand, when].some((condition) => condition !== undefined);
}

/** The rules that name the program. */
export function rulesFor(rules: Rule[], program: string): Rule[] {
  return rules.filter(
    ({ on }) => on.includes(program) && formsOf(on).some(([programs]) => programs?.includes(program)),
  );
}

const formsByText = new Map<string, string[][][]>();

function formsOf(on: string): string[][][] {
  const forms =
    formsByText.get(on) ??
    on.split(',').map((form) => namesIn(form.replace(/\|\s+/g, '|')).map((step) => step.split('|')));
  formsByText.set(on, forms);
  return forms;
}

/** Whether the call is of one of these forms. With `sure`, no unknown flag may stand before its subcommands. */
export function isOn(on: string, call: Call, sure = false): boolean {
  if (!on.includes(call.program)) return false;
  return formsOf(on).some(
    ([programs, ...steps]) =>
      programs?.includes(call.program) &&
      steps.every((choices, index) => {
        const operand = call.operands[index];
        if (operand === undefined) return choices.includes('$');
        return (
          (!sure || index < call.sureOperands) &&
          choices.some((choice) => choice !== '$' && fitsWildcard(choice, operand))
        );
      }),
  );
}

export function fits(rule: Rule, call: Call): boolean {
  const { flags, unless, only, operand, when } = rule;
  return (
    isOn(rule.on, call, rule.risk === 'read') &&
    (flags === undefined || call.args.has(flags)) &&
    (unless === undefined || !call.args.has(unless)) &&
    (only === undefined ||
      call.args.flags.every((flag) => namesIn(only).some((one) => fitsWildcard(one, flag.name)))) &&
    (operand === undefined || call.operands.some((text) => operand.test(text))) &&
    (when === undefined || when(call))
  );
}
