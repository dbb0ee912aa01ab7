import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ConversationOutline, SessionOutline } from '../../core/hosting.js';
import { remove, signOut } from './api.js';
import { oneLine } from './format.js';
import { Icon, IconButton } from './icon.js';
import { storedVersion } from './live.js';
import { isDrawerOpen } from './parts.js';
import { go, Link, path } from './router.js';
import { useLoaded } from './use-loaded.js';
import { useWatched } from './watched.js';

const RECENT = 12;
/** Other sessions change with no event in this tab. */
const POLL_MS = 3000;
const STATES = { idle: 'Idle', working: 'Working', asking: 'Waits for your answer' };

export function Sidebar(): JSX.Element {
  const version = useWatched(storedVersion);
  const [ticks, setTicks] = useState(0);
  const { value: sessions = [] } = useLoaded<SessionOutline[]>('/sessions', `${version} ${ticks}`);
  const { value: saved = [] } = useLoaded<ConversationOutline[]>(
    `/conversations?limit=${RECENT}`,
    sessions.map(({ conversation }) => conversation).join(),
  );
  const recent = saved.filter(({ id }) => !sessions.some(({ conversation }) => conversation === id));
  useEffect(() => {
    const timer = setInterval(() => document.hidden || setTicks((count) => count + 1), POLL_MS);
    return () => clearInterval(timer);
  }, []);

  async function close({ id, conversation }: SessionOutline): Promise<void> {
    if (path.value.startsWith(`/c/${conversation}`)) go('/history');
    await remove(`/sessions/${id}`).catch(() => {});
    storedVersion.set(storedVersion.value + 1);
  }
  return (
    <nav class="sidebar" aria-label="Main">
      <div class="brand">
        <img src="/page-icon.svg" alt="" />
        panemate
        <IconButton name="close" label="Close the menu" class="menu-button" onClick={() => isDrawerOpen.set(false)} />
      </div>
      <Link to="/new" class="place">
        <Icon name="plus" />
        New conversation
      </Link>
      <Link to="/history" class="place">
        <Icon name="search" />
        History
      </Link>
      <Link to="/audit" class="place">
        <Icon name="shield" />
        Audit log
      </Link>
      <div class="places">
        {sessions.length > 0 && <h2 class="label">Open</h2>}
        {sessions.toReversed().map((session) => {
          const { id, conversation, title = 'New conversation', state, pane } = session;
          return (
            <div key={id} class="session">
              <Link to={`/c/${conversation}`} class="place" isCurrent={path.value.startsWith(`/c/${conversation}`)}>
                <span class={`dot ${state}`} role="img" aria-label={STATES[state]} title={STATES[state]} />
                <span class="name">{oneLine(title.split('\n')[0] ?? '')}</span>
                {pane && <span class="badge">{pane}</span>}
              </Link>
              {!pane && <IconButton name="close" label="Close this session" onClick={() => close(session)} />}
            </div>
          );
        })}
        {recent.length > 0 && <h2 class="label">Recent</h2>}
        {recent.map(({ id, title }) => (
          <Link key={id} to={`/saved/${id}`} class="place">
            <span class="name">{oneLine(title.split('\n')[0] ?? '')}</span>
          </Link>
        ))}
      </div>
      <footer>
        <ThemeButton />
        <IconButton name="leave" label="Sign out" onClick={signOut} />
      </footer>
    </nav>
  );
}

const THEMES = ['system', 'light', 'dark'];

export function applyTheme(): string {
  const theme = localStorage.getItem('panemate.theme') ?? 'system';
  document.documentElement.dataset.theme = theme;
  return theme;
}

function ThemeButton(): JSX.Element {
  const [theme, setTheme] = useState(applyTheme);
  function next(): void {
    localStorage.setItem('panemate.theme', THEMES[THEMES.indexOf(theme) + 1] ?? 'system');
    setTheme(applyTheme());
  }
  return (
    <button type="button" class="place" onClick={next}>
      <Icon name="theme" />
      Theme: {theme}
    </button>
  );
}
