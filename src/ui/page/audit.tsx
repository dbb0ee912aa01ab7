import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { AuditLine } from '../../core/hosting.js';
import { sizeInWords } from '../../core/quantities.js';
import { printable } from '../../privacy/control-characters.js';
import { byDay, clock, oneLine } from './format.js';
import { Empty, Fault, Fold, Header, SearchField, Segments } from './parts.js';
import { Link } from './router.js';
import { useLoaded } from './use-loaded.js';

const PAGE = 200;
const MOST = 1000;
const ANSWERS: Record<string, string> = { approve: 'approved', decline: 'declined', edit: 'edited' };
const FILTERS = [
  { value: 'all', label: 'Everything' },
  { value: 'sent', label: 'Left this machine' },
];

/** A proposal with its answer and its result, or any other record alone. */
type Entry = [AuditLine, ...AuditLine[]];

export function Audit(): JSX.Element {
  const [query, setQuery] = useState('');
  const [only, setOnly] = useState('all');
  const [limit, setLimit] = useState(PAGE);
  const search = new URLSearchParams({ q: query, limit: String(limit), ...(only === 'sent' && { only }) });
  const { value: lines, error } = useLoaded<AuditLine[]>(`/audit?${search}`, undefined, query ? 150 : 0);
  return (
    <>
      <Header title="Audit log" detail="Every proposal, answer and result, and all that was sent" />
      <div class="scroller">
        <div class="column wide page">
          <div class="toolbar">
            <SearchField label="Search the log" value={query} onInput={setQuery} />
            <Segments label="Show" value={only} options={FILTERS} onChange={setOnly} />
          </div>
          <Fault text={error} />
          {lines?.length === 0 && (
            <Empty
              icon={query ? 'search' : 'shield'}
              title={query ? 'Nothing found' : only === 'sent' ? 'Nothing was sent' : 'Nothing is logged yet'}
            >
              <p>
                {query
                  ? 'No record has all of those words.'
                  : only === 'sent'
                    ? 'What panemate sends to a cloud model, a search engine or a site is listed here, in full. What an approved command sends is not seen.'
                    : 'Each card is recorded here before its command runs.'}
              </p>
            </Empty>
          )}
          {byDay(entriesOf(lines ?? []), ([{ time }]) => time).map(([day, entries]) => (
            <section key={day}>
              <h2 class="label">{day}</h2>
              <div class="list">
                {entries.map((entry, index) => (
                  <EntryView key={`${entry[0].time} ${index}`} entry={entry} />
                ))}
              </div>
            </section>
          ))}
          {lines?.length === limit && limit < MOST && (
            <button type="button" class="button" onClick={() => setLimit(MOST)}>
              Show more
            </button>
          )}
        </div>
      </div>
    </>
  );
}

function entriesOf(lines: AuditLine[]): Entry[] {
  const entries: Entry[] = [];
  const proposals = new Map<string, Entry>();
  for (const line of lines.toReversed()) {
    const keys = [line.id, line.call_id].filter(Boolean).map((id) => `${line.conversation} ${id}`);
    const proposal = line.type === 'proposal' ? undefined : proposals.get(keys[0] ?? '');
    const entry: Entry = [line];
    if (proposal) proposal.push(line);
    else entries.unshift(entry);
    if (line.type === 'proposal') for (const key of keys) proposals.set(key, entry);
    if (line.type === 'result') proposals.delete(keys[0] ?? '');
  }
  return entries;
}

function EntryView({ entry }: { entry: Entry }): JSX.Element {
  const [first] = entry;
  const { type, time, conversation, risk, destination, asked } = first;
  const isSent = type === 'sent';
  const subject = destination ?? first.command ?? first.path ?? first.paths ?? first.summary ?? first.name ?? first.id;
  const outcomes = entry.map(({ choice, status }) =>
    choice && asked === false ? 'not asked' : (ANSWERS[String(choice)] ?? choice ?? status),
  );
  const size = isSent && sizeInWords(new Blob([JSON.stringify(first.messages ?? first.text)]).size);
  const summary = (
    <>
      <span class={`badge risk-${isSent ? 'send' : risk}`}>
        {oneLine(String(risk ?? (type === 'result' ? 'tool' : type)))}
      </span>
      <code class="what name">{oneLine(String(subject ?? ''))}</code>
      <span class="muted optional">{oneLine([size, ...new Set(outcomes)].filter(Boolean).join(' · '))}</span>
      <time dateTime={time}>{clock(time)}</time>
    </>
  );
  const fields = entry.flatMap(({ version, type, time, conversation, id, call_id, ...rest }) => Object.entries(rest));
  return (
    <Fold class="record" summary={summary}>
      <dl class="fields">
        {fields.map(([name, value]) => (
          <div key={name}>
            <dt>{oneLine(name)}</dt>
            <dd>{printable(textOf(value))}</dd>
          </div>
        ))}
        <div>
          <dt>conversation</dt>
          <dd>
            <Link to={`/saved/${encodeURIComponent(conversation)}`}>{conversation}</Link>
          </dd>
        </div>
      </dl>
    </Fold>
  );
}

/** As lines, so that a message which was sent reads as it was written. */
function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).join('\n\n');
  if (typeof value !== 'object' || value === null) return String(value);
  return Object.entries(value)
    .map(([name, field]) => `${name}: ${textOf(field)}`)
    .join('\n');
}
