import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ChangedFile, ChangeOutline } from '../../core/hosting.js';
import { counted } from '../../core/quantities.js';
import { TextDiff } from './diff.js';
import { brief, byDay, capitalised, clock } from './format.js';
import { Icon } from './icon.js';
import { ItemView } from './item.js';
import { type Live, storedVersion } from './live.js';
import { OpenCard } from './open-card.js';
import { Empty, Fault, Fold, Ticked } from './parts.js';
import { Tree } from './tree.js';
import { useLoaded } from './use-loaded.js';
import { useWatched } from './watched.js';

const STATES = { done: undefined, undone: 'Undone', running: 'Still runs' };

export function Changes({ live }: { live: Live }): JSX.Element {
  const version = useWatched(storedVersion);
  const { value: changes, error } = useLoaded<ChangeOutline[]>(live.detail && `${live.path}/changes`, version);
  const { items, openCard } = live.transcript;
  /** Where what an undo or a redo has to say begins. */
  const [toldFrom, setToldFrom] = useState(Number.POSITIVE_INFINITY);
  const told = items.slice(toldFrom).findLast(({ kind }) => kind === 'output' || kind === 'error');

  const button = (verb: 'undo' | 'redo'): JSX.Element => {
    const change = changes?.find(({ next }) => next === verb);
    const isOff = !change || live.isBusy;
    function act(): void {
      if (isOff) return;
      setToldFrom(items.length);
      void live.runCommand(verb);
    }
    // A `disabled` button would lose the focus as it is pressed.
    return (
      <button
        type="button"
        class="button"
        aria-disabled={isOff}
        title={change?.name}
        data-first-focus={verb === 'undo' || undefined}
        onClick={act}
      >
        <Icon name={verb} />
        {capitalised(verb)}
      </button>
    );
  };
  return (
    <div class="scroller">
      <div class="column wide page">
        <Fault text={error} />
        {changes?.length === 0 && (
          <Empty icon="undo" title="No changes yet">
            <p>
              What a command or an edit changes in this project is listed here, with its diff, and can be taken back.
            </p>
          </Empty>
        )}
        {!!changes?.length && (
          <div class="toolbar">
            <p class="muted">What panemate has changed in this project, the latest first.</p>
            <span class="pair">
              {button('undo')}
              {button('redo')}
            </span>
          </div>
        )}
        {openCard && <OpenCard key={openCard.id} card={openCard} live={live} />}
        <div role="status">{told && <ItemView item={told} />}</div>
        {byDay(changes ?? [], ({ time }) => time).map(([day, ofDay]) => (
          <section key={day}>
            <h2 class="label">{day}</h2>
            <ol class="timeline">
              {ofDay.map((change) => (
                <li key={change.id} class={change.state}>
                  <Fold isOpen={change === changes?.[0]} summary={<Summary change={change} live={live} />}>
                    <Files change={change} live={live} />
                  </Fold>
                </li>
              ))}
            </ol>
          </section>
        ))}
      </div>
    </div>
  );
}

function Summary({
  change: { name, time, state, count, next, conversation },
  live,
}: {
  change: ChangeOutline;
  live: Live;
}): JSX.Element {
  const facts = [STATES[state], counted(count, 'path'), conversation !== live.conversation && 'another conversation'];
  return (
    <>
      <span class="what">
        <span class="name">
          <Ticked text={name.startsWith('`') ? name : capitalised(name.replaceAll(`${live.detail?.cwd}/`, ''))} />
        </span>
        <span class="muted">{facts.filter(Boolean).join(' · ')}</span>
      </span>
      {next && <span class="badge optional">next {next}</span>}
      <time dateTime={time}>{clock(time)}</time>
    </>
  );
}

function Files({ change, live }: { change: ChangeOutline; live: Live }): JSX.Element {
  const { value: files = [], error } = useLoaded<ChangedFile[]>(`${live.path}/changes/${change.id}`, change.state);
  const folders = live.detail ?? {};
  const unlisted = change.count - change.files.length;
  return (
    <div class="stack">
      <Fault text={error ?? (change.obstacle && `Not all of it can be taken back: ${change.obstacle}.`)} />
      {change.count > 1 && <Tree changes={change.files} folders={folders} />}
      {unlisted > 0 && <p class="muted">and {counted(unlisted, 'more path')}</p>}
      {files.map(({ path, kind, note, ...texts }) => (
        <TextDiff
          key={path}
          path={brief(path, folders)}
          note={note ?? (kind === 'changed' ? undefined : kind)}
          {...texts}
        />
      ))}
    </div>
  );
}
