import { currentEnvironment } from '../../config/environment.js';
import { loadSettings } from '../../config/settings.js';
import { earlierInput, keepInput } from '../../session/input-history.js';
import { openSession } from '../../session/open.js';
import { openTerminal } from '../../ui/one-shot/terminal.js';
import { runPlain } from '../../ui/plain/plain-conversation.js';
import { EXIT } from '../exit-status.js';
import { type ConversationFlags, sessionOptionsOf } from '../flags.js';
import { STOP_SIGNALS, shellHere } from '../one-shot.js';

/** `--plain` with no tmux: the conversation in this terminal, with commands run as `ask` runs them. */
export async function converseHere(question: string | undefined, flags: ConversationFlags): Promise<number> {
  const leaving = new AbortController();
  for (const name of STOP_SIGNALS) process.on(name, () => leaving.abort());
  const [environment, cwd, { stdin, stdout }] = [currentEnvironment(), process.cwd(), process];
  const settings = loadSettings(environment);
  const terminal = stdin.isTTY ? openTerminal() : undefined;
  const echo = (text: string): void => void stdout.write(text);
  const shell = await shellHere({ environment, cwd, terminal, echo }, settings, true);
  const session = await openSession({ ...sessionOptionsOf(flags), shell, settings, environment, cwd, lasting: true });
  const shown = runPlain({
    session,
    environment,
    signal: leaving.signal,
    input: terminal?.input ?? stdin,
    output: stdout,
    history: stdin.isTTY
      ? {
          earlier: () => earlierInput(session.conversation, environment),
          keep: (text: string) => keepInput(text, session.conversation, environment),
        }
      : undefined,
  });
  if (question) void session.send({ text: question });
  await shown;
  await session.close();
  terminal?.close();
  return EXIT.done;
}
