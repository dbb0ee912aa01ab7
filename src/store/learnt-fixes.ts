import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, Failure, messageOf } from '../core/failure.js';
import { changeStateFile } from './state-file.js';

const VERSION = 1;
const SUMMARY_PART_LENGTH = 60;

/** A repair that succeeded. None of its texts holds a secret. */
export interface Lesson {
  /** What failed. Empty when only its output is known. */
  command: string;
  /** The lines by which the error is known again. */
  error: string[];
  repair: string;
}

interface StoredFix extends Lesson {
  id: string;
  time: string;
}

export interface LearntFix extends StoredFix {
  summary: string;
}

const pathIn = (stateFolder: string): string => join(stateFolder, 'learnt-fixes.json');

/** Newest first. A file that cannot be read holds none. */
export function listLearntFixes(stateFolder: string): LearntFix[] {
  try {
    return readFixes(stateFolder).map((fix) => ({ ...fix, summary: summarise(fix) }));
  } catch {
    return [];
  }
}

/** Tells whether there was such a fix. */
export function forgetLearntFix(stateFolder: string, id: string): Promise<boolean> {
  return changeStateFile(pathIn(stateFolder), () => {
    const fixes = readFixes(stateFolder);
    const kept = fixes.filter((fix) => fix.id !== id);
    return kept.length < fixes.length ? { version: VERSION, fixes: kept } : undefined;
  });
}

/** Takes the place of an earlier fix for the same command and error. */
export async function saveLearntFix(stateFolder: string, lesson: Lesson): Promise<void> {
  const keyOf = ({ command, error }: Lesson): string => JSON.stringify([command, error]);
  await changeStateFile(pathIn(stateFolder), () => {
    const fixes = readFixes(stateFolder);
    const earlier = fixes.find((fix) => keyOf(fix) === keyOf(lesson));
    const fix = { id: earlier?.id ?? `f${crypto.randomUUID().slice(0, 6)}`, time: new Date().toISOString(), ...lesson };
    return { version: VERSION, fixes: [fix, ...fixes.filter((other) => other !== earlier)] };
  });
}

/** Checked without zod, which would take `panemate fix` longer to load than all its other work. */
function readFixes(stateFolder: string): StoredFix[] {
  const path = pathIn(stateFolder);
  let file: { version?: unknown; fixes?: unknown } | null;
  try {
    file = JSON.parse(readFileSync(path, 'utf8'));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return [];
    throw new Failure('failed', `${path} cannot be read (${messageOf(error)}). Mend it, or remove it.`);
  }
  if (file?.version === VERSION && Array.isArray(file.fixes)) return file.fixes.filter(isStoredFix);
  throw new Failure('failed', `${path} is not in the format of this panemate. Update panemate, or remove the file.`);
}

function isStoredFix(fix: Partial<StoredFix> | null): boolean {
  if (!Array.isArray(fix?.error)) return false;
  return [fix.id, fix.time, fix.command, fix.repair, ...fix.error].every((field) => typeof field === 'string');
}

function summarise({ command, error, repair }: Lesson): string {
  const short = (text: string): string => {
    const characters = [...text.trim().replace(/\s+/g, ' ')];
    return characters.slice(0, SUMMARY_PART_LENGTH).join('') + (characters.length > SUMMARY_PART_LENGTH ? '…' : '');
  };
  const failure = [command && `\`${short(command)}\``, error[0] && `(${short(error[0])})`].filter(Boolean).join(' ');
  return `${failure} → \`${short(repair)}\``;
}
