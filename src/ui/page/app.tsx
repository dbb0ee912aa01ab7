import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../core/failure.js';
import type { SessionOutline } from '../../core/hosting.js';
import { connection, get } from './api.js';
import { Audit } from './audit.js';
import { History, Saved } from './history.js';
import { Live, openSession } from './live.js';
import { Empty, Fault, Header, isDrawerOpen } from './parts.js';
import { go, path } from './router.js';
import { SessionView } from './session-view.js';
import { Sidebar } from './sidebar.js';
import { SignIn } from './sign-in.js';
import { useWatched } from './watched.js';

path.watchers.add(() => isDrawerOpen.set(false));
matchMedia('(max-width: 800px)').addEventListener('change', () => isDrawerOpen.set(false));

function onKey(event: KeyboardEvent): void {
  if (event.key === 'Escape' && isDrawerOpen.value) isDrawerOpen.set(false);
  if (event.key !== 'k' || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  go('/history');
}
addEventListener('keydown', onKey);

export function App({ hasLapsed }: { hasLapsed: boolean }): JSX.Element | null {
  const state = useWatched(connection);
  const [, view = '', id = '', tab] = useWatched(path).split('/');
  const hasDrawer = useWatched(isDrawerOpen);
  const live = useRef<Live>(undefined);
  const isSignedOut = state === 'signed-out';
  if (view !== 'c') live.current = undefined;
  else if (!live.current?.ids.has(id)) live.current = new Live(id);

  useEffect(() => {
    if (view !== 'c') document.title = 'panemate';
    // On a phone, the focus would bring the keyboard up over what is to be read.
    const first = hasDrawer ? '.sidebar a' : matchMedia('(pointer: coarse)').matches ? 'main' : '[data-first-focus]';
    (document.querySelector<HTMLElement>(first) ?? document.querySelector('main'))?.focus();
  }, [view, id, tab, hasDrawer, isSignedOut]);

  if (isSignedOut) return <SignIn hasLapsed={hasLapsed} />;
  return (
    <div class={hasDrawer ? 'app with-drawer' : 'app'}>
      <Sidebar />
      {hasDrawer && <div class="scrim" aria-hidden="true" onClick={() => isDrawerOpen.set(false)} />}
      <main tabIndex={-1} inert={hasDrawer}>
        {state === 'offline' && (
          <p class="banner" role="status">
            <span class="spinner" />
            {live.current?.detail?.pane
              ? 'panemate is not answering. If its pane has closed, type /resume and /web in a new one.'
              : 'panemate is not answering. This page goes on when it is back on this port.'}
          </p>
        )}
        {live.current ? (
          <SessionView key={live.current} live={live.current} tab={tab} />
        ) : view === 'saved' ? (
          <Saved key={id} id={id} />
        ) : view === 'history' ? (
          <History />
        ) : view === 'audit' ? (
          <Audit />
        ) : (
          <Opening isNew={view === 'new'} isOnline={state === 'online'} />
        )}
      </main>
    </div>
  );
}

/** Goes on to a new conversation, or to the pane's, or else to the latest that is open. */
function Opening({ isNew, isOnline }: { isNew: boolean; isOnline: boolean }): JSX.Element {
  const [fault, setFault] = useState<string>();
  useEffect(() => {
    let isWanted = isOnline;
    async function open(): Promise<void> {
      const sessions = isNew ? [] : await get<SessionOutline[]>('/sessions');
      const { conversation } = sessions.find(({ pane }) => pane) ?? sessions.at(-1) ?? (await openSession());
      if (isWanted) go(`/c/${conversation}`, { replace: true });
    }
    if (isOnline) open().catch((error) => setFault(messageOf(error)));
    return () => {
      isWanted = false;
    };
  }, [isNew, isOnline]);
  return (
    <>
      <Header title="New conversation" />
      {fault && (
        <Empty icon="warning" title="No conversation could be opened">
          <Fault text={fault} />
        </Empty>
      )}
    </>
  );
}
