import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Wait } from '../../core/shell.js';
import { allCommands, Composer } from './composer.js';
import { oneLine } from './format.js';
import { Icon, IconButton } from './icon.js';
import { ItemView } from './item.js';
import type { Live } from './live.js';
import { OpenCard } from './open-card.js';
import { Empty, Ticked } from './parts.js';
import { Tasks } from './tasks.js';

const STARTERS = ['What is in this folder?', 'Which files take the most space?', 'What changed since the last commit?'];
const WAITS: Record<Exclude<Wait, 'running'>, string> = {
  password: 'type the password there',
  question: 'answer its question there',
  pager: 'a pager is open there (q quits)',
  editor: 'an editor is open there',
};
/** So near the end, the view follows what is added. */
const NEAR_END_PX = 40;

export function Conversation({ live }: { live: Live }): JSX.Element {
  const { transcript, detail } = live;
  const { items, openCard } = transcript;
  const scroller = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  const lastTop = useRef(0);
  const [isAway, setAway] = useState(false);
  const commands = allCommands(live);

  function toEnd(): void {
    follows.current = true;
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }
  function onScroll({
    currentTarget: { scrollTop, scrollHeight, clientHeight },
  }: {
    currentTarget: HTMLElement;
  }): void {
    // Only a move upwards lets go: what is added moves the end away too.
    if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) follows.current = true;
    else if (scrollTop < lastTop.current) follows.current = false;
    lastTop.current = scrollTop;
    setAway(!follows.current);
  }
  useLayoutEffect(() => {
    const view = scroller.current;
    let begun: HTMLElement | null = null;
    const observer = new ResizeObserver(() => {
      if (!view || !follows.current) return;
      // A card that is taller than the view is read from its top.
      const card = view.querySelector<HTMLElement>('.card.open');
      if (live.transcript.isAnswering) view.querySelector('.activity')?.scrollIntoView({ block: 'nearest' });
      else if (!card || card.offsetHeight < view.clientHeight) toEnd();
      else if (card !== begun) view.scrollTo({ top: card.offsetTop - 16 });
      begun = card;
    });
    for (const element of [view, view?.firstElementChild]) if (element) observer.observe(element);
    return () => observer.disconnect();
  }, []);

  return (
    <>
      <div class="scroller" ref={scroller} onScroll={onScroll}>
        <div class="column thread" role="log" aria-label="Conversation" aria-busy={transcript.activity === 'Writing'}>
          {items.length === 0 && detail && !live.isBusy && <Welcome live={live} />}
          {items.map((item, index) => (
            <ItemView key={index} item={item} folders={detail} commands={commands} />
          ))}
          <Progress live={live} />
          {openCard && <OpenCard key={openCard.id} card={openCard} live={live} />}
        </div>
      </div>
      <div class="column dock">
        {isAway && <IconButton name="down" label="Go to the end" class="to-end" onClick={toEnd} />}
        <Tasks live={live} />
        <Composer live={live} onSent={toEnd} />
      </div>
    </>
  );
}

function Welcome({ live }: { live: Live }): JSX.Element {
  return (
    <Empty icon="terminal" title="What shall we do?">
      <p>
        Ask about this machine, or say what to do. Each command comes as a card, for you to approve, edit or decline.
      </p>
      <div class="starters">
        {STARTERS.map((text) => (
          <button key={text} type="button" class="button" onClick={() => live.act('messages', { text })}>
            {text}
          </button>
        ))}
      </div>
    </Empty>
  );
}

function Progress({ live }: { live: Live }): JSX.Element {
  const { plan, activity, wait, hint, openCard, isAnswering } = live.transcript;
  const action = (label: string, route: string, body?: object): JSX.Element => (
    <button type="button" class="button quiet" onClick={() => live.act(route, body)}>
      {label}
    </button>
  );
  return (
    <>
      {plan.length > 0 && (
        <ol class="plan" aria-label="Plan">
          {plan.map(({ text, state }) => (
            <li key={text} class={state} aria-current={state === 'current' ? 'step' : undefined}>
              <Ticked text={text} />
            </li>
          ))}
        </ol>
      )}
      {live.isBusy && (!openCard || isAnswering) && (
        <p class="activity">
          <span class="spinner" />
          {wait && wait !== 'running' ? `The shell is waiting for you: ${WAITS[wait]}.` : `${activity ?? 'Working'}…`}
          {wait && action('Interrupt', 'interrupt')}
          {wait && action('Hand over the output so far', 'hand-over')}
        </p>
      )}
      {activity &&
        live.detail?.queued.map((text, index) => (
          <div key={index} class="request queued">
            <p>Queued: {oneLine(text)}</p>
          </div>
        ))}
      {hint && !live.isBusy && (
        <p class="activity">
          <Icon name="warning" />
          {oneLine(hint.text)}
          {action('Why?', 'messages', { text: hint.request })}
        </p>
      )}
    </>
  );
}
