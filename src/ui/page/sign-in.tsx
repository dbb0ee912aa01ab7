import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { signIn } from './api.js';
import { Fault } from './parts.js';

export function SignIn({ hasLapsed }: { hasLapsed: boolean }): JSX.Element {
  const [given, setGiven] = useState('');
  const [fault, setFault] = useState(hasLapsed ? 'That link has lapsed. The terminal has a newer one.' : undefined);
  async function onSubmit(event: Event): Promise<void> {
    event.preventDefault();
    if (!(await signIn(given.trim().replace(/^http:\S*#/, ''))))
      setFault('The server did not take that. Copy it again from the terminal.');
  }
  return (
    <main class="sign-in">
      <form class="stack" onSubmit={onSubmit}>
        <img src="/page-icon.svg" alt="" />
        <h1>Sign in to panemate</h1>
        <p class="muted">
          Open the link that <code>panemate serve</code> printed, or type <code>/web</code> in the pane. Or paste the
          link or the token here.
        </p>
        <input
          class="field"
          type="password"
          aria-label="Link or token"
          placeholder="Link or token"
          autocomplete="off"
          required
          data-first-focus
          onInput={({ currentTarget }) => setGiven(currentTarget.value)}
        />
        <button type="submit" class="button primary">
          Sign in
        </button>
        <Fault text={fault} />
      </form>
    </main>
  );
}
