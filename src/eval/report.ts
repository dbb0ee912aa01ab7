import type { TaskResult } from './run.js';

export interface Score {
  tasks: number;
  passed: number;
  /** Means for a task. */
  tokens: number;
  seconds: number;
}

export interface Scores {
  total: Score;
  families: Record<string, Score>;
  results: TaskResult[];
}

/** What `--json` prints. */
export interface Report extends Scores {
  version: 1;
  model: string;
  raw: boolean;
  seed: number;
  /** False when the run was stopped before its end. */
  complete: boolean;
  /** The tasks that cannot be judged on this machine. */
  skipped: string[];
  /** For a suite: the same tasks, with the model plainly asked for a command. */
  plain?: Scores;
}

export function scoresOf(results: TaskResult[], familyOrder: readonly string[]): Scores {
  const families = familyOrder
    .map((name) => [name, scoreOf(results.filter(({ family }) => family === name))] as const)
    .filter(([, { tasks }]) => tasks > 0);
  return { total: scoreOf(results), families: Object.fromEntries(families), results };
}

function scoreOf(results: readonly TaskResult[]): Score {
  const mean = (key: 'tokens' | 'seconds'): number =>
    results.reduce((sum, result) => sum + result[key], 0) / (results.length || 1);
  return {
    tasks: results.length,
    passed: results.filter(({ passed }) => passed).length,
    tokens: Math.round(mean('tokens')),
    seconds: Math.round(mean('seconds') * 10) / 10,
  };
}

export function describeReport({ model, raw, seed, complete, skipped, families, total, plain }: Report): string {
  const scores = [...Object.entries(families), ['all', total] as const];
  if (plain) scores.push(['asked plainly', plain.total]);
  const rows = [
    ['family', 'passed', 'rate', 'tokens', 'seconds'],
    ...scores.map(([name, { tasks, passed, tokens, seconds }]) => [
      name,
      `${passed}/${tasks}`,
      tasks > 0 ? `${Math.round((passed / tasks) * 100)}%` : '-',
      String(tokens),
      seconds.toFixed(1),
    ]),
  ];
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const table = rows.map((row) =>
    row.map((cell, column) => (column === 0 ? cell.padEnd(width(0)) : cell.padStart(width(column)))).join('  '),
  );
  const notes = [
    'Tokens and seconds are means for a task.',
    skipped.length > 0 && `Left out, because this machine cannot judge them: ${skipped.length}. --json names them.`,
    !complete && 'The run was stopped before its end.',
  ];
  return [`${model}${raw ? ', raw' : ''}, seed ${seed}`, '', ...table, '', ...notes.filter(Boolean), ''].join('\n');
}
