import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { counted } from '../../core/quantities.js';
import { type Hunk, hunksOf, type Row, rowsOf, type Side } from './diff-rows.js';
import { exact, oneLine } from './format.js';
import { Icon } from './icon.js';

const ROWS_AT_A_TIME = 400;

export function TextDiff({
  before = '',
  after = '',
  ...rest
}: {
  path: string;
  before?: string;
  after?: string;
  note?: string;
}): JSX.Element {
  return <Diff hunks={useMemo(() => hunksOf(before, after), [before, after])} {...rest} />;
}

/** Side by side where there is room. The style sheet lays the same cells out in one column where there is not. */
export function Diff({ path, hunks, note }: { path: string; hunks: Hunk[]; note?: string }): JSX.Element {
  const rows = useMemo(() => rowsOf(hunks), [hunks]);
  const [limit, setLimit] = useState(ROWS_AT_A_TIME);
  const count = (side: 'old' | 'new'): number => rows.filter((row) => row.kind === 'changed' && row[side]).length;
  const isOneSided = rows.every((row) => !row.old) || rows.every((row) => !row.new);
  return (
    <figure class="diff">
      <figcaption>
        <Icon name="file" />
        <span class="path">{oneLine(path)}</span>
        {note && <span class="muted">{oneLine(note)}</span>}
        <span class="tally">
          {count('new') > 0 && <span class="created">+{count('new')}</span>}
          {count('old') > 0 && <span class="deleted">−{count('old')}</span>}
        </span>
      </figcaption>
      <div class={isOneSided ? 'rows' : 'rows two-sided'}>
        {runsOf(rows.slice(0, limit)).map((run, index) => (
          <div key={index} class={`run ${run[0]?.kind}`}>
            {run.map((row) => (row.kind === 'gap' ? '⋯' : [lineOf(row, 'old'), lineOf(row, 'new')]))}
          </div>
        ))}
      </div>
      {rows.length > limit && (
        <button type="button" class="more" onClick={() => setLimit(limit * 4)}>
          Show more: {counted(rows.length - limit, 'line')} to go
        </button>
      )}
    </figure>
  );
}

function runsOf(rows: Row[]): Row[][] {
  const runs: Row[][] = [];
  for (const row of rows) {
    if (runs.at(-1)?.[0]?.kind === row.kind) runs.at(-1)?.push(row);
    else runs.push([row]);
  }
  return runs;
}

function lineOf(row: Row, name: 'old' | 'new'): JSX.Element {
  const side: Side | undefined = row[name];
  if (!side) return <div class={`line ${name} absent`} />;
  const Text = row.kind === 'same' ? 'span' : name === 'old' ? 'del' : 'ins';
  return (
    <div class={`line ${name}`}>
      <span class="number">{side.number}</span>
      <Text class="text">
        {side.parts.map((part, index) => (index % 2 && part ? <mark key={index}>{exact(part)}</mark> : exact(part)))}
      </Text>
    </div>
  );
}
