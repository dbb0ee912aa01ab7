import { leavesOf } from '../../agent/gate/change-list.js';
import type { CallScope, Tried } from '../../agent/scope.js';
import { findExecutable, pathFolders } from '../../command/preflight/executables.js';
import { homeFolder } from '../../config/paths.js';
import { Failure } from '../../core/failure.js';
import type { FileChange } from '../../core/rehearsal.js';
import type { ShellFacts } from '../../core/shell.js';
import type { ToolResult } from '../../registry/contract.js';
import type { Capabilities } from '../../registry/host.js';
import { rehearseWith } from '../../sandbox/rehearse.js';
import { statsAt } from '../../system/names.js';
import { briefPath } from '../../system/paths.js';
import { clipOutput } from '../../terminal/output/clip.js';
import { quotePosix } from '../../terminal/subprocess/quoting.js';
import { listed } from '../../undo/promise.js';
import { keepChanges } from './keep.js';
import { outsideFor } from './outside.js';

type Language = Parameters<Capabilities['scripts']['run']>[0];

const IS_MODULE = /^\s*(?:import[\s{*"']|export\s)|^(?:(?:const|let) .*= )?await /m;
/** What an interpreter leaves behind by itself. */
const LITTER = /\/(?:__pycache__|\.cache)(?:\/|$)/;

export function capabilities(call: CallScope, onNoSandbox: () => void): Capabilities['scripts'] {
  return { run: (language, code) => (call.tried ? finish(call.tried, call) : run(language, code, call, onNoSandbox)) };
}

async function run(language: Language, code: string, call: CallScope, onNoSandbox: () => void): Promise<ToolResult> {
  const { shell, models, signal, emit } = call.scope;
  if (!models.isLocal) throw unusable("A sandbox's output goes only to a model on this machine");
  const known = call.place.remote ? undefined : await shell.facts();
  if (!known) throw unusable("The shell's folder and PATH are not known here");
  const program = findExecutable('bash', pathFolders(known)) ? 'bash' : 'sh';
  const facts = { ...known, program, aliases: new Map(), functions: new Set<string>() };
  emit({ type: 'rehearsing' });
  const watches = outsideFor(facts, call.scope.thread.shown);
  const outcome = await rehearseWith(commandFor(language, code, facts), facts, signal, { keeps: true, watches });
  const { rehearsal, kept = [], reached = [] } = outcome;
  if (outcome.hasNoSandbox) onNoSandbox();
  if (rehearsal.status === 'skipped') throw unusable(`It cannot run in a sandbox: ${rehearsal.reason}`);

  const isOwn = ({ path }: FileChange): boolean => !LITTER.test(path) || LITTER.test(facts.cwd);
  const changes = rehearsal.changes.filter(isOwn);
  const isToKeep = rehearsal.status === 'ran' && rehearsal.exitCode === 0 && leavesOf(changes).length > 0;
  const outside = listed([...new Set(reached)].filter(statsAt).map((path) => nameOf(path, facts)));
  const tried = { rehearsal: { ...rehearsal, changes }, facts, kept: isToKeep ? kept.filter(isOwn) : undefined };
  call.noteTried(tried);
  if (isToKeep) {
    const summary = `Keep what a ${language} script changed${outside && `, and show the model its output. It reached ${outside}`}`;
    return { action: 'propose', proposal: { kind: 'other', summary } };
  }
  if (!outside || !rehearsal.output) return finish(tried, call);
  const summary = `Show the model the output of a script that reached ${outside}, outside the project`;
  return { action: 'propose', proposal: { kind: 'other', summary, risk: 'read' } };
}

async function finish({ rehearsal, facts, kept }: Tried, call: CallScope): Promise<ToolResult> {
  const { scope } = call;
  const { status, reason, exitCode, output, changes } = rehearsal;
  const checkCode = kept && (await (await scope.capabilities.code?.(call))?.beforeEdit(kept.map(({ path }) => path)));
  if (kept) await keepChanges(kept, (path) => nameOf(path, facts));
  const names = leavesOf(changes).map(({ path, kind }) => `${kind} ${nameOf(path, facts)}`);
  // Not through the output cache, from which `read_file` could hand it to any model.
  const shown = clipOutput(output.trimEnd(), scope.thread.budget.terminalBytes);
  scope.vault.learn(output, shown);
  const text = [
    shown || '[no output]',
    `[${[exitCode !== undefined && `exit code ${exitCode}`, status === 'cut' && 'stopped', reason].filter(Boolean).join(': ')}]`,
    names.length > 0 && (kept ? `[Kept: ${listed(names, 8)}]` : '[It did not succeed, so its changes were dropped.]'),
    ...((await checkCode?.()) ?? []),
  ]
    .filter(Boolean)
    .join('\n');
  return status === 'cut' || exitCode ? { action: 'error', message: text } : { action: 'result', output: text };
}

function commandFor(language: Language, code: string, facts: ShellFacts): string {
  if (language === 'shell') return code;
  const find = (name: string): boolean => findExecutable(name, pathFolders(facts)) !== undefined;
  if (language === 'javascript') {
    const node = find('node') ? 'node' : quotePosix(process.execPath);
    return `${node} --input-type=${IS_MODULE.test(code) ? 'module' : 'commonjs'} -e ${quotePosix(code.replace(/^-/, ' -'))}`;
  }
  const python = ['python3', 'python'].find(find);
  if (!python) throw new Failure('failed', 'Python is not installed. Use javascript or shell.');
  return `${python} -B -u -c ${quotePosix(code)}`;
}

function unusable(why: string): Failure {
  return new Failure('failed', `${why}. Use run_command.`);
}

function nameOf(path: string, { cwd, environment }: ShellFacts): string {
  return briefPath(path, cwd, homeFolder(environment));
}
