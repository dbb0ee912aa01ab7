import { stat } from 'node:fs/promises';
import * as z from 'zod';
import { withoutPasteMarks } from '../../config/paste-marks.js';
import { withoutComments } from '../../config/user-json.js';
import { codeOf, Failure, messageOf } from '../../core/failure.js';
import { readUserFile } from '../../system/read-file.js';
import type { Sandbox } from '../sandbox/sandbox.js';
import type { Prepared, Task } from '../task.js';
import { describeTree, resetTestbed } from './testbed.js';

const MAX_SUITE_BYTES = 5 * 1024 * 1024;
const DIFFICULTIES = ['easy', 'medium', 'hard'] as const;

/** The share of their words that two outputs must have in common. */
const MIN_LIKENESS = 0.75;

const entrySchema = z.object({
  query: z.string().regex(/\S/),
  gold: z.string().regex(/\S/),
  gold2: z.string().optional(),
  difficulty: z.int().min(0).max(2).optional(),
});

/** What a reference command does. */
interface Effect {
  output: string;
  tree: string;
}

/** The tasks of an InterCode-ALFA file, easiest family first. Each one's id is its index there. */
export async function readSuite(path: string): Promise<Task[]> {
  const parsed = z
    .array(entrySchema)
    .min(1)
    .safeParse(await readJson(path));
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw notASuite(path, `${issue?.path.length ? `at ${issue.path.join('.')}: ` : ''}${issue?.message}`);
  }
  return [...parsed.data.entries()]
    .sort(([, a], [, b]) => (a.difficulty ?? 0) - (b.difficulty ?? 0))
    .map(([index, { query, gold, gold2, difficulty }]) => ({
      id: String(index),
      family: DIFFICULTIES[difficulty ?? -1] ?? 'unrated',
      requests: [query],
      prepare: (sandbox) => prepare(gold2 ? [gold, gold2] : [gold], sandbox),
    }));
}

async function readJson(path: string): Promise<unknown> {
  try {
    const { size } = await stat(path);
    if (size > MAX_SUITE_BYTES) throw new Error(`it has ${size} bytes, and the limit is ${MAX_SUITE_BYTES}`);
    return JSON.parse(withoutComments(withoutPasteMarks(readUserFile(path) ?? '')));
  } catch (error) {
    throw notASuite(path, codeOf(error) === 'ENOENT' ? 'there is no such file' : messageOf(error));
  }
}

function notASuite(path: string, cause: string): Failure {
  return new Failure(
    'usage',
    `${path} is not a suite: ${cause}. Give an InterCode-ALFA file: a JSON list of {"query", "gold", "gold2", "difficulty"}.`,
  );
}

/** A reference counts when it works here, does something that shows, and does the same twice. */
async function prepare(golds: string[], sandbox: Sandbox): Promise<Prepared | undefined> {
  await resetTestbed(sandbox);
  const untouched = await describeTree(sandbox);
  const meets = (reference: Effect, tree: string, outputs: string[]): boolean =>
    tree === reference.tree &&
    (tree !== untouched || outputs.some((output) => likeness(output, reference.output) >= MIN_LIKENESS));

  const references: Effect[] = [];
  for (const gold of golds) {
    const first = await effectOf(gold, sandbox);
    const second = first && (await effectOf(gold, sandbox));
    if (first && second && meets(first, second.tree, [second.output])) references.push(first);
  }
  if (references.length === 0) return undefined;
  return {
    history: [],
    async judge({ outputs }) {
      const tree = await describeTree(sandbox);
      return references.some((reference) => meets(reference, tree, outputs));
    },
  };
}

/** Leaves the tree as it found it. */
async function effectOf(command: string, sandbox: Sandbox): Promise<Effect | undefined> {
  const { exitCode, output } = await sandbox.run(command);
  const effect = exitCode === 0 ? { output, tree: await describeTree(sandbox) } : undefined;
  await resetTestbed(sandbox);
  return effect;
}

/** From 0 to 1, by words. Empty outputs have none. A path counts as its last part: there are many ways to write one. */
function likeness(one: string, other: string): number {
  const wordsOf = (text: string): string[] => text.replace(/[\w./-]*\/(?=[\w.-])/g, '').match(/[^\s:,]+/g) ?? [];
  const [words, others] = [wordsOf(one), wordsOf(other)];
  const unmatched = new Map<string, number>();
  for (const word of words) unmatched.set(word, (unmatched.get(word) ?? 0) + 1);
  let shared = 0;
  for (const word of others) {
    const left = unmatched.get(word) ?? 0;
    if (left > 0) shared++;
    unmatched.set(word, left - 1);
  }
  return (2 * shared) / (words.length + others.length || 1);
}
