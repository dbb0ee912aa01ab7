import type { ModelRow } from '../../models/overview.js';
import { oneLine } from '../../text/columns.js';

/** Names come from servers, so each is made one safe line. `isCurrent` picks the row that gets a star. */
export function modelTable(rows: readonly ModelRow[], isCurrent: (row: ModelRow) => boolean = () => false): string {
  if (rows.length === 0) return 'It lists no chat model.';
  const nameOf = ({ provider, model = '' }: ModelRow): string => oneLine(`${provider} ${model}`);
  const width = rows.reduce((widest, row) => Math.max(widest, nameOf(row).length), 0);
  const lines = rows.map((row) => {
    const place = row.ready ? (row.destination ?? 'this machine') : '';
    const details = oneLine([place, row.note].filter(Boolean).join(' · '));
    return `${isCurrent(row) ? '*' : ' '} ${nameOf(row).padEnd(width)}  ${details}`;
  });
  return lines.join('\n');
}
