import { Failure } from '../core/failure.js';
import type { Environment } from '../core/shell.js';
import { howToInstall } from '../system/packages.js';
import { findProgram } from '../system/programs.js';
import { runProgram } from '../system/run.js';
import { prepareForReading } from './prepare.js';
import { TESSERACT } from './readiness.js';

const TIMEOUT_MS = 60_000;
/** Out of 100. Below this a line is mostly an icon or a texture, taken for letters. */
const LEAST_CONFIDENCE = 45;
/** As one block, a terminal's or a table's rows stay whole. */
const ARGUMENTS = ['stdin', 'stdout', '--psm', '6', '--dpi', '240', '-c', 'tessedit_create_tsv=1'];

/** The text in a picture, as tesseract reads it. Empty when there is none. */
export async function readText(
  name: string,
  source: Uint8Array,
  environment: Environment,
  signal: AbortSignal,
): Promise<string> {
  if (!findProgram('tesseract', environment))
    throw new Failure('failed', 'tesseract, which would read its text, is missing.', {
      cure: howToInstall([TESSERACT], environment),
    });
  const { status, stdout, stderr, fault } = await runProgram('tesseract', ARGUMENTS, {
    // Its threads only wait for each other.
    environment: { ...environment, OMP_THREAD_LIMIT: '1' },
    input: await prepareForReading(name, source),
    timeoutMs: TIMEOUT_MS,
    signal,
  });
  signal.throwIfAborted();
  if (status === 0) return linesIn(stdout).join('\n');
  if (!/Failed loading language/.test(stderr))
    throw new Failure('failed', `tesseract could not read it (${fault ?? stderr.trim().split('\n').at(-1)}).`);
  throw new Failure('failed', 'tesseract lacks its data for English.', {
    cure: howToInstall([{ ...TESSERACT, apt: 'tesseract-ocr-eng', dnf: 'tesseract-langpack-eng' }], environment),
  });
}

/** The table has a row for each word, at level 5. */
function linesIn(table: string): string[] {
  const lines = new Map<string, { word: string; confidence: number }[]>();
  for (const row of table.split('\n').map((line) => line.split('\t'))) {
    const [key, word] = [row.slice(1, 5).join(), row[11]?.trim()];
    if (row[0] === '5' && word) lines.set(key, [...(lines.get(key) ?? []), { word, confidence: Number(row[10]) }]);
  }
  return [...lines.values()]
    .filter((words) => words.reduce((sum, { confidence }) => sum + confidence, 0) >= LEAST_CONFIDENCE * words.length)
    .map((words) => words.map(({ word }) => word).join(' '));
}
