import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ConversationOutline, Said } from '../../core/hosting.js';
import { byDay, clock, oneLine } from './format.js';
import { ItemView } from './item.js';
import { Empty, Fault, Header, SearchField } from './parts.js';
import { Link } from './router.js';
import { useLoaded } from './use-loaded.js';

const PAGE = 100;
const MOST = 1000;

/** The search outlasts a look at one of its results. */
let lastQuery = '';

export function History(): JSX.Element {
  const [query, setQuery] = useState(lastQuery);
  const [limit, setLimit] = useState(PAGE);
  lastQuery = query;
  const path = `/conversations?${new URLSearchParams({ q: query, limit: String(limit) })}`;
  const { value: found, error } = useLoaded<ConversationOutline[]>(path, undefined, query ? 150 : 0);
  return (
    <>
      <Header title="History" detail="Your saved conversations, from every surface" />
      <div class="scroller">
        <div class="column page">
          <SearchField label="Search requests, answers and output" value={query} onInput={setQuery} />
          <Fault text={error} />
          {found?.length === 0 && (
            <Empty icon={query ? 'search' : 'clock'} title={query ? 'Nothing found' : 'No conversations yet'}>
              <p>
                {query
                  ? 'No conversation has all of those words. Try fewer.'
                  : 'Each one is saved on this machine, with its secrets withheld.'}
              </p>
            </Empty>
          )}
          {byDay(found ?? [], ({ changed }) => changed).map(([day, ofDay]) => (
            <section key={day}>
              <h2 class="label">{day}</h2>
              <div class="list">
                {ofDay.map(({ id, title, excerpt, changed }) => (
                  <Link key={id} to={`/saved/${id}`} class="row">
                    <span class="what">
                      <span class="name">{marked(title, query)}</span>
                      {excerpt && !title.includes(excerpt) && <span class="muted">{marked(excerpt, query)}</span>}
                    </span>
                    <time dateTime={changed}>{clock(changed)}</time>
                  </Link>
                ))}
              </div>
            </section>
          ))}
          {found?.length === limit && limit < MOST && (
            <button type="button" class="button" onClick={() => setLimit(MOST)}>
              Show more
            </button>
          )}
        </div>
      </div>
    </>
  );
}

function marked(text: string, query: string): (string | JSX.Element)[] {
  const words = query.match(/\S+/g)?.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const line = oneLine(text.replace(/\s+/g, ' '));
  const parts = words ? line.split(new RegExp(`(${words.join('|')})`, 'i')) : [line];
  return parts.map((part, index) => (index % 2 ? <mark key={index}>{part}</mark> : part));
}

/** To read one opens no session, and so takes it from no pane. */
export function Saved({ id }: { id: string }): JSX.Element {
  const { value: said, error } = useLoaded<Said[]>(`/conversations/${id}`);
  return (
    <>
      <Header title={oneLine(said?.[0]?.text.split('\n')[0] ?? 'Saved conversation')} detail={`Saved as ${id}`}>
        {said && (
          <Link to={`/c/${id}`} class="button primary">
            Continue
          </Link>
        )}
      </Header>
      <div class="scroller" tabIndex={-1} data-first-focus>
        <div class="column thread">
          {error && (
            <Empty icon="clock" title="This conversation is not saved">
              <p>It was deleted, or nothing was said in it.</p>
            </Empty>
          )}
          {said?.map((item, index) => (
            <ItemView key={index} item={item} />
          ))}
        </div>
      </div>
    </>
  );
}
