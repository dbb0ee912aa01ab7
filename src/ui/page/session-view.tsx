import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { connection } from './api.js';
import { Changes } from './changes.js';
import { Conversation } from './conversation.js';
import { brief, oneLine } from './format.js';
import { Icon } from './icon.js';
import type { Live } from './live.js';
import { Empty, Fault, Header } from './parts.js';
import { QuestionDialog } from './question.js';
import { go, Link } from './router.js';
import { useWatched, Watched } from './watched.js';

const isHidden = new Watched(document.hidden);
document.addEventListener('visibilitychange', () => isHidden.set(document.hidden));

export function SessionView({ live, tab }: { live: Live; tab: string | undefined }): JSX.Element {
  useWatched(live.changes);
  const { detail, conversation, transcript, isBusy, isClosed, fault } = live;
  const card = transcript.openCard;
  const title = oneLine(detail?.title?.split('\n')[0] ?? 'New conversation');
  const isOnline = useWatched(connection) === 'online';
  // A browser allows six connections to one server, so a tab that is out of sight and idle gives its own up.
  const isWanted = (!useWatched(isHidden) || isBusy || !!detail?.status.tasks?.length) && isOnline;

  useEffect(() => {
    if (isWanted && !live.isClosed) live.follow();
    return () => live.pause();
  }, [live, isWanted]);
  useEffect(() => {
    if (isClosed) go(`/saved/${conversation}`, { replace: true });
    else go(`/c/${conversation}${tab ? `/${tab}` : ''}`, { replace: true });
    live.ids = new Set([conversation]);
  }, [conversation, isClosed]);
  useEffect(() => {
    document.title = `${card ? '● ' : ''}${title} · panemate`;
    function onKey({ key, defaultPrevented, repeat }: KeyboardEvent): void {
      if (key !== 'Escape' || defaultPrevented || repeat || document.querySelector('dialog[open], main[inert]')) return;
      const { openCard, isAnswering } = live.transcript;
      if (openCard && !isAnswering) void live.act('answers', { card: openCard.id, choice: 'decline' });
      else if (live.isBusy) void live.act('stop');
    }
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, [live, card, title]);

  const where = detail && (
    <>
      <Icon name={detail.pane ? 'terminal' : 'folder'} />
      <span>
        {oneLine(
          [detail.pane && `pane ${detail.pane}`, detail.cwd && brief(detail.cwd, { home: detail.home })]
            .filter(Boolean)
            .join(' · '),
        )}
      </span>
    </>
  );
  return (
    <>
      <Header title={title} detail={where}>
        <nav class="tabs" aria-label="Views">
          <Link to={`/c/${conversation}`} isCurrent={!tab}>
            Chat
          </Link>
          <Link to={`/c/${conversation}/changes`}>Changes</Link>
        </nav>
      </Header>
      {fault ? (
        <Empty icon="warning" title="This conversation cannot be opened">
          <Fault text={fault} />
          <button type="button" class="button" onClick={() => live.follow()}>
            Try again
          </button>
        </Empty>
      ) : tab ? (
        <Changes live={live} />
      ) : (
        <Conversation live={live} />
      )}
      {detail?.question && (
        <QuestionDialog
          key={detail.question.id}
          question={detail.question}
          onReply={(text) => live.act('replies', { question: detail.question?.id, text })}
        />
      )}
    </>
  );
}
