import { type Rating, rateCommand } from '../../command/risk/rate.js';
import type { TargetTerms } from '../../command/targets/targets.js';
import type { Place, ShellFacts } from '../../core/shell.js';
import { quotePosix } from '../../terminal/subprocess/quoting.js';
import type { TurnScope } from '../scope.js';

/** `shop=> `, `MariaDB [shop]> ` and `cache.internal:6379> `. */
const NAMED_IN_PROMPT = /^([\w-]+)=|\[([a-z][\w-]*)\]> $|^([\w.-]+):\d+/i;

/** Rates what would be typed at a place, with the targets that it would hit from there. */
export async function rateAt(
  command: string,
  place: Place,
  facts: ShellFacts | undefined,
  scope: TurnScope,
): Promise<Rating> {
  const { remote, cwd, host, via } = place;
  const { settings, environment, vault } = scope;
  const terms: TargetTerms = {
    lists: settings.targets,
    guess: !remote && cwd && environment ? { cwd, environment } : undefined,
    hosts: remote ? [host ?? [], via?.split(/[ @]/).slice(1) ?? []].flat() : undefined,
  };
  const rating = await (place.kind === 'repl'
    ? rateInput(command, place, terms, scope)
    : rateCommand(command, facts, terms));
  // A secret that is put back in the wrong place would be read as a name.
  const targets = rating.targets?.map((target) => ({
    ...target,
    name: target.name && vault.redact(target.name).text,
    label: vault.redact(target.label).text,
  }));
  return { ...rating, targets };
}

async function rateInput(
  input: string,
  { program, cwd }: Place,
  terms: TargetTerms,
  scope: TurnScope,
): Promise<Rating> {
  // Rated as that program's argument, `DROP TABLE` at a psql prompt is as dangerous as in a shell.
  const own = await rateCommand(`${program} -c ${quotePosix(input)}`);
  const isClient = /^(?:psql|mysql|redis-cli)$/.test(program);
  const { args = [], environment, prompt = '' } = (isClient && (await scope.shell.replLaunch?.())) || {};
  const facts =
    environment && cwd
      ? { program: 'sh', cwd, environment, aliases: new Map(), functions: new Set<string>() }
      : undefined;
  const connectedTo = NAMED_IN_PROMPT.exec(prompt)?.slice(1).find(Boolean);
  const line = `${[program, ...args].map(quotePosix).join(' ')} <<< ${quotePosix(input)}`;
  const aimed = isClient ? await rateCommand(line, facts, { ...terms, connectedTo }) : own;
  const { risk, reasons } = [aimed, own].find((rating) => rating.risk === 'danger') ?? {
    risk: 'change' as const,
    reasons: [],
  };
  return { risk, reasons, targets: aimed.targets };
}
