import { render } from 'preact';
import { connect, signIn } from './api.js';
import { App } from './app.js';
import { applyTheme } from './sidebar.js';

async function start(): Promise<void> {
  const code = location.hash.slice(1);
  history.replaceState(null, '', location.pathname);
  const hasLapsed = code ? !(await signIn(code)) : await connect().then(() => false);
  render(<App key={code} hasLapsed={hasLapsed} />, document.body);
}

applyTheme();
// A link that is opened in this very tab loads nothing.
addEventListener('hashchange', start);
void start();
