import type { ShellFacts } from '../../../core/shell.js';
import { isBuiltin } from '../../preflight/builtins.js';
import type { CommandLine, SimpleCommand, Word } from '../../syntax/command.js';
import { parseCommandLine } from '../../syntax/parse.js';
import { wordOf } from '../../syntax/word.js';
import { type Argument, type Call, single } from '../call.js';
import { Unknowable, UnknownProgram } from '../disk.js';
import { obstacleIn, type Plan } from '../plan.js';
import { onlyReads } from '../programs/only-reads.js';
import { INERT, PROGRAMS } from '../programs/table.js';
import { writeTo } from '../programs/write.js';
import { dialectDoubt, isChain } from './dialects.js';
import { type Expansion, expand, expandToText } from './expand.js';
import { fedFiles } from './feed.js';
import { isBsd, nameDoubt } from './names.js';
import { ShellState } from './state.js';

const LOCALE_VARIABLE = /^(LC_\w+|LANG|TZ)$/;
const OPEN_LOOP = /\b(while|until|select)\s|\bfor\s*\(\(/;

/** Adds to the plan what each command of the line does, in their order. */
export async function followLine(source: string, facts: ShellFacts, plan: Plan): Promise<void> {
  const line = await plan.disk.offTheClock(async () => parseCommandLine(source, facts.aliases));
  const aliases = new Set(line.commands.flatMap(({ context }) => context.aliases));
  const texts = [source, ...[...aliases].map((name) => facts.aliases.get(name) ?? '')];
  plan.obstacles.push(...lineDoubts(line, texts, facts.program));
  if (line.errors.length > 0) return plan.remark('its targets are unknown');
  const state = new ShellState(facts, plan.disk, texts.every(isChain));
  await new Follower(facts, plan, state).commands(line.commands);
}

function lineDoubts(
  { errors, doubts, functions, commands, arithmeticNames }: CommandLine,
  texts: string[],
  shell: string,
): string[] {
  const hasOpenLoop = commands.some(({ context }) => context.inLoop) && texts.some((text) => OPEN_LOOP.test(text));
  return [
    ...errors.map(() => 'it cannot be parsed'),
    ...doubts.map((doubt) => `it ${doubt}`),
    ...functions.map((name) => `it defines the function ${name}`),
    ...arithmeticNames.map((name) => `its arithmetic may set ${name}`),
    ...(hasOpenLoop ? ['how often its loop runs is unknown'] : []),
    ...(commands.some(({ context }) => context.background) ? ['it goes on in the background'] : []),
    ...(commands.some(({ context }) => context.remote) ? ['it runs on another machine or in a container'] : []),
    ...texts.flatMap((text, index) => dialectDoubt(text, shell, index === 0) ?? []),
    ...commands.flatMap(
      ({ script, program = '' }) =>
        (script && dialectDoubt(script.map(({ text }) => text).join(' '), program, false)) || [],
    ),
  ];
}

class Follower {
  private readonly facts: ShellFacts;
  private readonly plan: Plan;
  private readonly state: ShellState;

  constructor(facts: ShellFacts, plan: Plan, state: ShellState) {
    this.facts = facts;
    this.plan = plan;
    this.state = state;
  }

  async commands(commands: SimpleCommand[]): Promise<void> {
    for (let index = 0; index < commands.length; index++) {
      const command = commands[index] as SimpleCommand;
      if (!isLoopHead(command)) {
        await this.command(command);
        continue;
      }
      const end = commands.findIndex(({ context }, at) => at > index && !context.inLoop);
      const body = commands.slice(index + 1, end < 0 ? undefined : end);
      await this.attempt(true, () => this.loop(command, body));
      index += body.length;
    }
  }

  private async loop(head: SimpleCommand, body: SimpleCommand[]): Promise<void> {
    const [{ name, values } = { name: '', values: [] }] = head.assignments;
    const [folder, ...others] = this.state.foldersOf(head);
    if (others.length > 0 || body.some(isLoopHead)) throw new Unknowable('its loop is too involved to follow');
    const valuesIf = (generous: boolean): string[] =>
      expand(values, this.expansion(head, folder, generous)).map(({ text }) => text);
    const [likely, possible] = [new Set(valuesIf(false)), valuesIf(true)];
    const turn = async (value: string): Promise<void> => {
      this.state.forgetSubshellsOf(body, head);
      this.state.assign(name, value, head);
      for (const command of body) await this.command(command);
    };
    for (const value of valuesIf(false)) await turn(value);
    for (const value of possible) if (!likely.has(value)) await this.plan.inCase(() => turn(value));
    this.state.assign(name, undefined, head);
  }

  private async command(command: SimpleCommand): Promise<void> {
    const { program = '', context } = command;
    if (context.remote || context.inFunction) return;
    this.plan.disk.checkTime();
    const doubt = nameDoubt(command, this.facts);
    if (doubt) this.plan.obstacles.push(doubt);
    await this.attempt(true, () => this.inEachFolder(command, (folder) => this.redirects(command, folder)));
    await this.attempt(false, () => this.assignments(command));
    if (program === 'cd') await this.attempt(false, () => this.changeFolder(command));
    else if (program && !isOnlyShellWork(command)) {
      await this.attempt(PROGRAMS.has(program), () =>
        this.inEachFolder(command, (folder) => this.run(command, folder)),
      );
    }
    this.plan.disk.nextStep();
  }

  private redirects(command: SimpleCommand, folder: string | undefined): void {
    for (const { effect, target } of command.redirects) {
      if ((effect !== 'overwrite' && effect !== 'append') || target.parts[0]?.kind === 'pipe') continue;
      if (target.parts.some(({ kind }) => kind === 'glob')) throw new Unknowable('it redirects to a pattern');
      const path = single(expand([target], this.expansion(command, folder, false))[0]);
      if (path) writeTo(this.call(command, folder, []), path, effect === 'append' ? 'appends to' : 'overwrites');
    }
  }

  private assignments(command: SimpleCommand): void {
    const [folder, ...others] = this.state.foldersOf(command);
    for (const { name, values } of command.assignments) {
      if (command.name && LOCALE_VARIABLE.test(name)) continue;
      if (command.name) throw new Unknowable(`it sets ${name}`);
      const [value] = values;
      const isKnown = value && values.length === 1 && others.length === 0 && this.state.isSure(command);
      const at = this.expansion(command, folder, false);
      this.state.assign(name, isKnown ? unlessUnknowable(() => expandToText(value, at)) : undefined, command);
    }
  }

  private changeFolder(command: SimpleCommand): void {
    this.state.changeFolder(command, (from) => {
      const at = this.expansion(command, from, false);
      const [first, second] = expand(command.args, at);
      const isPattern = command.args.some(({ parts }) => parts.some(({ kind }) => kind === 'glob'));
      if (second || isPattern) throw new Unknowable('where its cd leads is unknown');
      return first?.text ?? at.variable('HOME') ?? '';
    });
  }

  private async run(command: SimpleCommand, folder: string | undefined): Promise<void> {
    const { program = '' } = command;
    const effects = PROGRAMS.get(program);
    const argumentsIf = (generous: boolean): Argument[] => this.argumentsOf(command, folder, generous);
    if (!effects) {
      const args = isBuiltin(program, this.facts.program) ? undefined : unlessUnknowable(() => argumentsIf(false));
      if (args && (await onlyReads(this.call(command, folder, args)))) return;
      throw new UnknownProgram(program);
    }
    const likely = argumentsIf(false);
    await effects(this.call(command, folder, likely));
    await this.plan.inCase(async () => {
      const possible = argumentsIf(true);
      const isSame = possible.length === likely.length && possible.every(({ text }, at) => text === likely[at]?.text);
      if (!isSame) await effects(this.call(command, folder, possible));
    });
  }

  private argumentsOf(command: SimpleCommand, folder: string | undefined, generous: boolean): Argument[] {
    const at = this.expansion(command, folder, generous);
    const { fedBy } = command.context;
    if (!fedBy) return expand(command.args, at);
    const fed = fedFiles(command, (find) => this.call(find, folder, expand(find.args, at)), generous);
    const appended: Word[] = fedBy.program === 'xargs' ? [wordOf([{ kind: 'fed', text: '{}' }])] : [];
    return expand([...command.args, ...appended], { ...at, fed });
  }

  private async inEachFolder(command: SimpleCommand, work: (folder?: string) => void | Promise<void>): Promise<void> {
    const [likely, ...others] = this.state.foldersOf(command);
    await work(likely);
    for (const folder of others) await this.plan.inCase(() => work(folder));
  }

  private async attempt(hasTargets: boolean, work: () => void | Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.plan.obstacles.push(obstacleIn(error));
      if (hasTargets && !(error instanceof UnknownProgram)) this.plan.remark('its targets are unknown');
    }
  }

  private expansion(command: SimpleCommand, folder: string | undefined, generous: boolean): Expansion {
    const shell = command.context.wrappers.findLast(({ script }) => script)?.program ?? this.facts.program;
    const variable = (name: string): string | undefined => this.state.variable(name, command, folder);
    return { disk: this.plan.disk, cwd: folder, shell, generous, variable };
  }

  private call({ program = '', name }: SimpleCommand, folder: string | undefined, args: Argument[]): Call {
    const { plan, facts } = this;
    const cwd = folder && plan.disk.resolve(folder, '/', true);
    return { program, args, cwd, plan, environment: facts.environment, isBsd: isBsd(name?.text ?? '', facts) };
  }
}

/** Any bare assignment in a loop looks the same. */
function isLoopHead({ name, context, assignments }: SimpleCommand): boolean {
  return !name && context.inLoop === true && assignments.length > 0;
}

function isOnlyShellWork({ program = '', args, wraps }: SimpleCommand): boolean {
  if (program === 'printf') return args[0]?.value !== undefined && !args[0].text.startsWith('-v');
  if (program === 'set') return args.length > 0 && args.every(({ text }) => /^(-[euxo]+|pipefail)$/.test(text));
  return INERT.has(program) || (wraps && program !== 'find');
}

function unlessUnknowable<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    obstacleIn(error);
    return undefined;
  }
}
