import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { Environment } from '../../../core/shell.js';
import { statsAt, textAt } from '../../../system/names.js';
import { isRunning } from '../../../system/process-table.js';
import { startingEnvironment } from '../observe/processes.js';
import { decodeField, type Mark, parseMark } from '../stream/marks.js';

/** What the hooks say before each prompt. */
export interface PromptNote {
  program: string;
  /** Where this shell keeps its records and looks for requests. */
  folder: string;
  cwd: string;
  /** Of a half-typed line: `returning` if it comes back by itself, on a fresh row. Any other text asks for a key. */
  stash: string;
  /** bash only: the end of PS1, unexpanded. */
  promptTail: string;
  /** The jobs that private commands have left, or nothing. */
  privateJobs: string;
  /** bash only. */
  histIgnore: string;
}

/** What the hooks say at the start and at the end of a command. */
export interface CommandNote {
  exitCode?: number;
  durationMs?: number;
  cwd: string;
  /** `unsure`: bash's history did not take the command, so `text` may be an earlier one's. */
  listing: string;
  /** Which of `ai` and `fix` are panemate's in this shell. */
  ownNames: string[];
  text: string;
  /** At the end only. */
  privateJobs: string;
}

export function promptNote({ fields }: Mark): PromptNote {
  const [program = '', folder = '', cwd = '', stash = '', promptTail = '', privateJobs = '', histIgnore = ''] =
    fields.map(decodeField);
  return { program, folder, cwd, stash, promptTail, privateJobs, histIgnore };
}

export function commandNote({ kind, fields }: Mark): CommandNote {
  const [status, duration, cwd = '', listing = '', names = '', text = '', privateJobs = ''] = fields.map(decodeField);
  const note = { cwd, listing, ownNames: names.split(' ').filter(Boolean), text: text.trimEnd(), privateJobs };
  return kind === 'end' ? { ...note, exitCode: Number(status), durationMs: Number(duration) || 0 } : note;
}

export function pidOf(shellId: string): number {
  return Number.parseInt(shellId, 10);
}

/** A shell's records, oldest first. Its folder follows from its own environment, which may differ from this one. */
export function findRecords(pid: number, environment: Environment): Mark[] {
  for (const folder of likelyFolders(pid, environment)) {
    const records = readRecords(folder, pid);
    if (records.length > 0) return records;
  }
  return [];
}

/** Why a shell that has loaded the hooks keeps no records, if that can be told. */
export function findObstacle(pid: number, environment: Environment): string | undefined {
  const folders = likelyFolders(pid, environment).filter((folder) => statsAt(folder));
  const told = folders.filter(isPrivateFolder).flatMap((folder) => readLines(join(folder, `${pid}.obstacle`)));
  const [first] = folders;
  return told[0] ?? (first && !isPrivateFolder(first) ? `${first} is not a folder of yours alone` : undefined);
}

function likelyFolders(pid: number, environment: Environment): string[] {
  const bases = [environment, startingEnvironment(pid) ?? {}].flatMap((from) => [from.XDG_RUNTIME_DIR, from.TMPDIR]);
  const known = new Set([...bases, `/run/user/${process.geteuid?.()}`, '/tmp']);
  return [...known].flatMap((base) => (base ? join(base, `panemate-${process.geteuid?.()}`) : []));
}

/** A logout deletes the folder under a shell that lives on in tmux. False if it cannot be had back. */
export function restoreFolder(folder: string): boolean {
  try {
    if (!statsAt(folder)) mkdirSync(folder, { mode: 0o700 });
  } catch {
    return false;
  }
  return isPrivateFolder(folder);
}

export function readRecords(folder: string, pid: number): Mark[] {
  if (!isPrivateFolder(folder)) return [];
  const files = [0, 1].map((half) =>
    readLines(join(folder, `${pid}.${half}`)).flatMap((line) => parseMark(line) ?? []),
  );
  const records = files.sort((one, other) => (one[0]?.turn ?? 0) - (other[0]?.turn ?? 0)).flat();
  // After `exec`, one pid has had two shells. The later one starts its first file afresh.
  const latest = files.flat().findLast(({ turn }) => turn === 1)?.id ?? records.at(-1)?.id;
  const [forgottenId, forgottenTurn] = readLines(join(folder, `${pid}.forgotten`));
  const isForgotten = ({ id, kind, turn }: Mark): boolean =>
    kind !== 'prompt' && id === forgottenId && turn <= Number(forgottenTurn);
  return records.filter(({ id }) => id === latest).map((mark) => (isForgotten(mark) ? asPrivate(mark) : mark));
}

/** From now on these commands read as private ones. `unused` is a prompt at which nothing has been entered yet. */
export function forgetRecords(records: readonly Mark[], unused?: Pick<Mark, 'id' | 'turn'>): void {
  const prompt = records.findLast(({ kind }) => kind === 'prompt');
  if (!prompt) return;
  const turn = prompt.id === unused?.id ? unused.turn - 1 : prompt.turn;
  const path = join(promptNote(prompt).folder, `${pidOf(prompt.id)}.forgotten`);
  writeFileSync(path, `${prompt.id}\n${turn}\n`, { mode: 0o600 });
}

function asPrivate(mark: Mark): Mark {
  return { ...mark, fields: [...mark.fields.slice(0, 3), 'private'] };
}

/** Any program can print a mark. Only a shell of this user on this machine also has a record file. */
export function isLocalShell(folder: string, pid: number): boolean {
  return isPrivateFolder(folder) && isRunning(pid) && [0, 1].some((half) => statsAt(join(folder, `${pid}.${half}`)));
}

/** Removes what shells that have ended left behind. */
export function sweepRecords(folder: string): void {
  for (const name of isPrivateFolder(folder) ? readdirSync(folder) : []) {
    const pid = /^(\d+)\.(?:[01]|scratch|request|draft|claim|carry|forgotten|obstacle)$/.exec(name)?.[1];
    if (pid && !isRunning(Number(pid))) rmSync(join(folder, name), { force: true });
  }
}

function isPrivateFolder(folder: string): boolean {
  const stat = isAbsolute(folder) ? statsAt(folder) : undefined;
  return Boolean(stat?.isDirectory() && stat.uid === process.geteuid?.() && (stat.mode & 0o022) === 0);
}

/** A last line with no end is still being written, or met a full disk. */
function readLines(file: string): string[] {
  return textAt(file).split('\n').slice(0, -1);
}
