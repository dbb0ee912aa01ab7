import { type Grant, grantsAt, projectAt, setGrant } from '../../agent/gate/allowances.js';
import type { TurnScope } from '../../agent/scope.js';
import { applyPatterns } from '../../command/patterns.js';
import { rateCommand } from '../../command/risk/rate.js';
import { parseCommandLine } from '../../command/syntax/parse.js';
import { whyUnfit } from '../../command/unfit.js';
import { Failure } from '../../core/failure.js';
import type { SlashReply } from '../../core/session.js';

const EXAMPLE = 'Write the start of a command, as in /allow npm test.';
const MAX_LENGTH = 1000;

export async function runAllow(argument: string, scope: TurnScope): Promise<SlashReply> {
  const [, flag, rest = ''] = /^(-\S*)?\s*(.*)$/s.exec(argument.trim()) ?? [];
  // As it is written in the settings, or in a reply.
  const pattern = /^(["'`])((?:(?!\1).)*)\1$/s.exec(rest)?.[2]?.trim() ?? rest;
  if (!flag && !rest) return { text: listing(await grantsHere(scope), scope), format: 'list' };
  if (flag === '--remove') return { text: await remove(pattern, scope) };
  if (flag && flag !== '--project')
    throw new Failure('usage', `/allow has no flag ${flag}. It has --project and --remove.`);
  return { text: await add(pattern, flag === '--project', scope) };
}

export async function completions(scope: TurnScope): Promise<string[]> {
  return ['--project ', ...(await grantsHere(scope)).map(({ text }) => `--remove ${text}`)];
}

async function grantsHere(scope: TurnScope): Promise<Grant[]> {
  return grantsAt(await scope.shell.place(), scope);
}

function listing(grants: Grant[], { settings }: TurnScope): string {
  const lines = [
    ...grants.map((grant, index) => `${index + 1}. ${describe(grant)}`),
    ...settings.commands.allow.map((text) => `- \`${text}\` with any arguments, by the settings`),
  ];
  if (lines.length === 0) return `No command runs unasked. ${EXAMPLE}`;
  return [...lines, ...(grants.length > 0 ? ['/allow --remove NUMBER takes one back.'] : [])].join('\n');
}

function describe({ text, isExact, project, folder }: Grant): string {
  return `\`${text}\`${isExact ? '' : ' with any arguments'}, in ${project ?? 'this conversation'}${folder ? `, in ${folder}` : ''}`;
}

async function add(text: string, isForProject: boolean, scope: TurnScope): Promise<string> {
  const fault = await whyBad(text, scope);
  if (fault) throw new Failure('usage', `Nothing was allowed: ${fault}`);
  const project = isForProject ? projectAt(await scope.shell.place(), scope) : undefined;
  if (isForProject && !project) {
    throw new Failure('usage', 'The shell is in no project on this machine. Go to one, or leave out --project.');
  }
  await setGrant({ text, project }, true, scope);
  return `Allowed ${describe({ text, project })}. A danger still asks.`;
}

async function whyBad(pattern: string, { shell, settings, vault }: TurnScope): Promise<string | undefined> {
  if (pattern.length > MAX_LENGTH) return `a pattern has at most ${MAX_LENGTH} characters. ${EXAMPLE}`;
  const unfit = whyUnfit(pattern);
  if (pattern && unfit) return `${unfit}. ${EXAMPLE}`;
  if (vault.holdsSecret(pattern)) return 'the pattern holds a secret, and such a command always asks.';
  const { errors, commands } = parseCommandLine(pattern);
  if (errors.length > 0) return `\`${pattern}\` does not parse as a command. Close its quotes and brackets.`;
  if (!commands.some(({ name }) => name && /[^*?]/.test(name.text))) return `the pattern names no program. ${EXAMPLE}`;
  const facts = await shell.facts();
  const verdict = applyPatterns(pattern, { allow: [pattern], deny: settings.commands.deny }, facts);
  if (verdict?.verdict === 'deny') return `your settings deny \`${verdict.pattern}\`, and deny beats allow.`;
  // A last `*` is any arguments, and no glob.
  const { risk, reasons } = await rateCommand(pattern.replace(/\s+\*$/, ''), facts);
  if (risk === 'danger') return `\`${pattern}\` is a danger (${reasons[0]}), and a danger always asks.`;
  if (!verdict) return 'a pattern cannot cover a redirect or a variable. Allow that very line on its card.';
  return undefined;
}

async function remove(name: string, scope: TurnScope): Promise<string> {
  const grants = await grantsHere(scope);
  const meant = grants.filter(({ text }, index) => [text, `${index + 1}`, 'all'].includes(name));
  if (meant.length === 0) {
    const problem = scope.settings.commands.allow.includes(name)
      ? `\`${name}\` is in \`commands.allow\`. Remove it from the settings.`
      : `${name ? `Nothing is allowed as \`${name}\`.` : 'Name what to take back.'} /allow lists what is, by number.`;
    throw new Failure('usage', problem);
  }
  for (const grant of meant) await setGrant(grant, false, scope);
  return meant.map((grant) => `Took back ${describe(grant)}.`).join('\n');
}
