import { join } from 'node:path';
import { stateFolder } from '../config/paths.js';
import type { Environment } from '../core/shell.js';
import { hosted, localHost } from '../session/host.js';
import type { LocalSession } from '../session/local-session.js';
import { startProgram } from '../system/run.js';
import { writeWhole } from '../system/write-file.js';
import { type Server, startServer } from '../ui/http/server.js';

/** Serves the pane's session from this process, on a free port. */
export function servePane(session: LocalSession, environment: Environment): Promise<Server> {
  const { PANEMATE_SERVE_TOKEN, ...rest } = environment;
  const value = PANEMATE_SERVE_TOKEN?.trim();
  if (value) session.conversation.vault.addKey(value);
  const token = value ? { value, isUsers: true } : undefined;
  return startServer({
    host: localHost(rest, process.cwd(), value),
    environment,
    port: 0,
    token,
    lent: hosted(session),
  });
}

/** Opens the link where there is a browser, and tells the user of it. */
export async function offerLink(link: string, environment: Environment): Promise<string> {
  const lead = (await openInBrowser(link, environment).catch(() => false))
    ? 'This conversation is opening in your browser. If it does not, use this link:'
    : 'Open this conversation in a browser on this machine:';
  return `${lead}\n${link}\nWhoever has the link can run commands as you.`;
}

async function openInBrowser(link: string, environment: Environment): Promise<boolean> {
  const { BROWSER, DISPLAY, WAYLAND_DISPLAY, SSH_CONNECTION } = environment;
  const onDesktop =
    process.platform === 'darwin' ? !SSH_CONNECTION && 'open' : (DISPLAY || WAYLAND_DISPLAY) && 'xdg-open';
  const opener = BROWSER || onDesktop;
  if (!opener) return false;
  // Other users can read a program's arguments, so the link goes by way of a private file.
  const path = join(stateFolder(environment), 'open-page.html');
  await writeWhole(path, `<!doctype html><meta http-equiv="refresh" content="0; url=${link}">\n`, { isPrivate: true });
  startProgram(opener, [path], { environment, stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
  return true;
}
