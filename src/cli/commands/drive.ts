import { adoptEnvironment, currentEnvironment, extendPath } from '../../config/environment.js';
import { loadSettings } from '../../config/settings.js';
import { Failure } from '../../core/failure.js';
import type { Session } from '../../core/session.js';
import { earlierInput, keepInput } from '../../session/input-history.js';
import { openSession } from '../../session/open.js';
import { followPanes, type Panes } from '../../session/panes.js';
import { pathAdditions } from '../../setup/programs/program-path.js';
import { copyText } from '../../terminal/clipboard.js';
import { claimTarget } from '../../terminal/copilot-pane/claim.js';
import { PaneSet } from '../../terminal/pane/pane-set.js';
import { Tmux } from '../../terminal/tmux.js';
import type { Server } from '../../ui/http/server.js';
import { runPane } from '../../ui/pane/run-pane.js';
import { EXIT } from '../exit-status.js';
import { type ConversationFlags, sessionOptionsOf, wantsPlain } from '../flags.js';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** The questions that `ai` and `panemate open` hand over, which may come before there is a session. */
interface Questions {
  all: string[];
  session?: Session;
}

export async function drive(target: string, flags: ConversationFlags): Promise<number> {
  const leaving = new AbortController();
  for (const name of STOP_SIGNALS) process.on(name, () => leaving.abort());
  const questions: Questions = { all: [] };
  // A copy, since the shell's exports must not change which tmux is meant.
  const tmux = new Tmux({ ...currentEnvironment() });
  const claim = await claimTarget(tmux, target, (text) => {
    questions.all.push(text);
    void questions.session?.send({ text });
  });
  try {
    if (!process.stdin.isTTY || !process.stdout.isTTY) {
      throw new Failure('failed', '`panemate drive` needs a terminal. In a script, use `panemate ask`.');
    }
    const set = await PaneSet.attach(tmux, target);
    try {
      // The user's own tools run in this process, and read its variables.
      adoptEnvironment(claim.environment ?? (await set.environment()) ?? {});
      extendPath(pathAdditions(currentEnvironment()));
      await converse(
        followPanes(set, claim, () => questions.all.length > 0),
        questions,
        flags,
        leaving.signal,
      );
    } finally {
      await set.detach();
    }
  } finally {
    await claim.release();
  }
  return EXIT.done;
}

async function converse(
  panes: Panes,
  questions: Questions,
  flags: ConversationFlags,
  signal: AbortSignal,
): Promise<void> {
  const environment = currentEnvironment();
  const settings = loadSettings(environment);
  const session = await openSession({
    ...sessionOptionsOf(flags),
    shell: panes.shell,
    settings,
    environment,
    cwd: process.cwd(),
    panes,
  });
  const copy = (text: string): Promise<string> => copyText(text, environment);
  let server: Promise<Server> | undefined;
  async function showPage(): Promise<{ text: string }> {
    const { offerLink, servePane } = await import('../web-command.js');
    server ??= servePane(session, environment);
    return { text: await offerLink((await server).link(), environment) };
  }
  const commands = [{ name: 'web', summary: 'Open this conversation in a browser', run: showPage }];
  const history = {
    earlier: () => earlierInput(session.conversation, environment),
    keep: (text: string) => keepInput(text, session.conversation, environment),
  };
  const voice = session.conversation.features.find((parts) => parts.voice)?.voice;
  const surface = { session, environment, signal, history, commands, voice };
  const plain =
    (wantsPlain(flags, environment) || settings.plain) && (await import('../../ui/plain/plain-conversation.js'));
  const shown = plain
    ? plain.runPlain({ ...surface, input: process.stdin, output: process.stdout })
    : runPane({ ...surface, theme: settings.theme, bareLetters: settings.bare_letters, copy });

  questions.session = session;
  for (const text of questions.all) void session.send({ text });
  await shown;
  await server?.then(
    ({ close }) => close(),
    () => {},
  );
  await session.close();
}
