import { closeSync, constants, openSync, readSync } from 'node:fs';
import { basename, dirname, extname, resolve } from 'node:path';
import { isAllowed, targetStats } from '../../system/names.js';
import { isExecutable } from '../../system/programs.js';
import { findExecutable, literalPath, pathFolders } from '../preflight/executables.js';
import type { SimpleCommand } from '../syntax/command.js';
import { type FailedLine, mentions, placedTarget, type Repair, repairOf, spanOf, withWord } from './failed-line.js';
import { pathWords } from './path.js';
import { INTERPRETERS, NEEDS_ROOT, NEVER_AS_ROOT, REFUSED_ELSEWHERE, REFUSES_ROOT } from './signs.js';

const NOT_EXECUTABLE_STATUS = 126;
const HEAD_BYTES = 64;

export function missingExecuteBit({ text, commands, exitCode, output, facts }: FailedLine): Repair | undefined {
  for (const { name, program } of commands) {
    // `chmod` comes first in the line, where a relative path after a `cd` would mean another file.
    if (program === 'cd') break;
    const path = name?.text.includes('/') && literalPath(name, facts);
    const file = path && resolve(facts.cwd, path);
    const span = name && spanOf(text, name);
    if (!file || !span || !targetStats(file)?.isFile() || isExecutable(file)) continue;
    // An earlier command may be the one that failed.
    const isBlamed = exitCode === NOT_EXECUTABLE_STATUS || output?.some((row) => mentions(row, basename(file)));
    if (!isBlamed && commands[0]?.name !== name) continue;
    const source = text.slice(span.start, span.end);
    if (/^\.(?:\w*sh)$|^$/.test(extname(file)) || /^#!|\0/.test(headOf(file)))
      return { command: `chmod +x ${source} && ${text}`, reason: `${name.text} is not executable` };
    const interpreter = INTERPRETERS[extname(file)];
    const command = interpreter && withWord(text, name, `${interpreter} ${source}`);
    if (command) return { command, reason: `${name.text} is not executable, and has no #! line` };
  }
  return undefined;
}

export function headOf(file: string, bytes = HEAD_BYTES): string {
  try {
    const descriptor = openSync(file, 'r');
    const head = Buffer.alloc(bytes);
    const length = readSync(descriptor, head);
    closeSync(descriptor);
    return head.toString('latin1', 0, length);
  } catch {
    return '';
  }
}

export function missingSudo(failed: FailedLine): Repair | undefined {
  const { text, commands, output = [], facts, isRoot } = failed;
  const barred = failed.exitCode === 0 ? [] : commands.flatMap((command) => barredPaths(command, failed));
  const refusals = output
    .filter((row) => NEEDS_ROOT.test(row) || barred.some((path) => mentions(row, path)))
    .join('\n');
  if (isRoot || !refusals || REFUSED_ELSEWHERE.test(output.join('\n'))) return undefined;
  const folders = pathFolders(facts);
  const sudo = ['sudo', 'doas'].find((name) => findExecutable(name, folders));
  if (!sudo) return undefined;
  const outermost = commands.filter(({ context }) => context.wrappers.length === 0);
  const written = outermost.map((command) => throughTee(text, command, refusals, sudo)).find(Boolean);
  if (written) return { command: written, reason: 'only root may write there' };
  if (
    commands.some(({ redirects }) =>
      redirects.some(({ effect, target }) => effect !== 'duplicate' && mentions(refusals, target.text)),
    )
  )
    return undefined;

  const isFile = ({ name }: SimpleCommand): boolean =>
    !!name?.value && (name.value.includes('/') || (name.value !== 'cd' && !!findExecutable(name.value, folders)));
  const mayTry = ({ program = '' }: SimpleCommand): boolean => program !== sudo && !NEVER_AS_ROOT.has(program);
  // A file that is no program is refused to root as well.
  if (failed.exitCode === NOT_EXECUTABLE_STATUS) return undefined;
  const named = outermost.filter(({ program = '' }) => mentions(refusals, program));
  const [first] = outermost.filter(isFile);
  const blamed = named.length > 0 ? named : outermost.filter(({ program }) => program === first?.program);
  const command = blamed
    .filter((one) => isFile(one) && mayTry(one))
    .sort((a, b) => (b.span?.start ?? 0) - (a.span?.start ?? 0))
    .reduce((line, one) => asRoot(line, one, sudo), text);
  return { command, reason: 'it needs root' };
}

/** The command's paths that this user may not use as it would. */
function barredPaths(command: SimpleCommand, { text, facts }: FailedLine): string[] {
  return pathWords(command, text).flatMap(([word, role]) => {
    const path = literalPath(word, facts);
    if (!path) return [];
    const file = resolve(facts.cwd, path);
    const isThere = targetStats(file) !== undefined;
    const needed = (role === 'deleted' && isThere) || (role === 'written' && !isThere) ? dirname(file) : file;
    const mode = role === 'written' || role === 'deleted' ? constants.W_OK : constants.R_OK;
    return targetStats(needed) && !isAllowed(needed, mode) ? path : [];
  });
}

export function needlessSudo({ name, context }: SimpleCommand, { text, output = [] }: FailedLine): Repair | undefined {
  const [sudo] = context.wrappers;
  const start = name && spanOf(text, name)?.start;
  if (sudo?.program !== 'sudo' || sudo.args.length > 0 || !sudo.span || start === undefined) return undefined;
  const isRefused = output.some((row) => REFUSES_ROOT.test(row));
  return repairOf(isRefused && text.slice(0, sudo.span.start) + text.slice(start), 'it does not run as root');
}

/** sudo clears the environment, so the command's own variables have to follow it. */
export function asRoot(line: string, { span, assignments: [first] }: SimpleCommand, sudo: string): string {
  const start = span && first ? line.lastIndexOf(`${first.name}=`, span.start) : span?.start;
  if (start === undefined || start < 0) return line;
  return `${line.slice(0, start)}${first && sudo === 'doas' ? 'doas env' : sudo} ${line.slice(start)}`;
}

/** The shell opens a redirect before sudo starts, so the writing goes to a program. */
function throughTee(line: string, { redirects }: SimpleCommand, refusals: string, sudo: string): string | undefined {
  const [redirect, ...others] = redirects;
  const span =
    redirect &&
    others.length === 0 &&
    mentions(refusals, redirect.target.text) &&
    spanOf(line, placedTarget(line, redirect));
  const before = span && /^(.*\S)\s*(?<![\d&>])(>>?)\s*$/s.exec(line.slice(0, span.start));
  if (!before || !/^\s*(?:$|[;&|])/.test(line.slice(span.end))) return undefined;
  const tee = `${sudo} tee ${before[2] === '>>' ? '-a ' : ''}${line.slice(span.start, span.end)} >/dev/null`;
  return `${before[1]} | ${tee}${line.slice(span.end)}`;
}

/** Such a script sets up the shell that reads it, so running it would do nothing. */
export function unsourcedScript({ text, exitCode, facts }: FailedLine): Repair | undefined {
  const isSetUp = /^[\w.~/-]*\/(?:bin\/activate|\.(?:bash|zsh)rc|\.(?:bash_|z)?profile)$/.test(text);
  const isRefused = exitCode === 126 && facts.program !== 'fish';
  return isSetUp && isRefused ? { command: `source ${text}`, reason: 'the shell has to read it' } : undefined;
}
