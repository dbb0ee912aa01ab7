import { basename } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { Failure } from '../../core/failure.js';
import { runProgram } from '../../system/run.js';
import type { SetupContext } from '../context.js';

const KEPT_CHARACTERS = 2000;
const QUOTED_LINES = 4;

/** Runs a program that may take minutes, with its latest line as progress. A failure quotes the end of its output. */
export async function runStep(program: string, args: readonly string[], context: SetupContext): Promise<void> {
  const { environment, guide, signal } = context;
  const name = basename(program);
  let tail = '';
  const onOutput = (text: string): void => {
    tail = (tail + text).slice(-KEPT_CHARACTERS);
    guide.progress(`Running ${name}`, undefined, lastLines(tail, 1));
  };
  const { status, fault } = await runProgram(program, args, { environment, signal, onOutput });
  signal.throwIfAborted();
  if (fault) throw new Failure('failed', `${name} could not be run (${fault}).`);
  if (status !== 0)
    throw new Failure('failed', `${name} failed: ${lastLines(tail, QUOTED_LINES) || 'it gave no reason.'}`);
}

export function lastLines(output: string, count: number): string {
  const lines = stripVTControlCharacters(output).split(/[\r\n]+/);
  return lines
    .map((line) => line.trim())
    .filter(Boolean)
    .slice(-count)
    .join('\n');
}
