import type { JSX } from 'preact';
import { counted, grouped } from '../../core/quantities.js';
import type { CardRehearsal, Excerpt } from '../../core/rehearsal.js';
import { printable } from '../../privacy/control-characters.js';
import { Diff } from './diff.js';
import { brief, type Folders, oneLine } from './format.js';
import { Icon } from './icon.js';
import { Fold } from './parts.js';
import { Tree } from './tree.js';

const KINDS = ['deleted', 'changed', 'created'] as const;

const restOf = ({ lines, total }: Excerpt): string | undefined =>
  total > lines.length ? `and ${counted(total - lines.length, 'more line')}` : undefined;

export function Rehearsal({
  rehearsal,
  folders,
  isOpen,
}: {
  rehearsal: CardRehearsal;
  folders: Folders;
  isOpen: boolean;
}): JSX.Element {
  if (!('counts' in rehearsal)) {
    return (
      <p class="rehearsal brief">
        {rehearsal.status === 'running' ? <span class="spinner" /> : <Icon name="flask" />}
        {rehearsal.status === 'running' ? 'Rehearsing in a sandbox…' : `Not rehearsed: ${oneLine(rehearsal.reason)}`}
      </p>
    );
  }
  const { status, reason, exitCode, counts, changes, diffs, output } = rehearsal;
  const files = KINDS.flatMap((kind) => (counts[kind] > 0 ? `${grouped(counts[kind])} ${kind}` : [])).join(', ');
  const facts = [
    exitCode !== undefined && `exit ${exitCode}`,
    `${files || 'no file changed'}${status === 'cut' ? ' so far' : ''}`,
    reason,
  ];
  const unlisted =
    KINDS.reduce((sum, kind) => sum + counts[kind], 0) - changes.reduce((sum, { files = 1 }) => sum + files, 0);
  const summary = (
    <span>
      <strong class={exitCode || status === 'cut' ? 'changed' : ''}>
        {status === 'cut' ? 'Rehearsal cut short' : 'Rehearsed in a sandbox'}
      </strong>{' '}
      <span class="muted">{oneLine(facts.filter(Boolean).join(' · '))}</span>
    </span>
  );
  return (
    <Fold key={isOpen} class="rehearsal" isOpen={isOpen} summary={summary}>
      <div class="stack">
        {changes.length > 0 && <Tree changes={changes} folders={folders} />}
        {unlisted > 0 && <p class="muted">and {grouped(unlisted)} more</p>}
        {diffs.map((diff) => (
          <Diff key={diff.path} path={brief(diff.path, folders)} hunks={[{ lines: diff.lines }]} note={restOf(diff)} />
        ))}
        {output.total > 0 && <pre class="output">{printable(output.lines.join('\n'))}</pre>}
        {restOf(output) && <p class="muted">{restOf(output)}</p>}
      </div>
    </Fold>
  );
}
