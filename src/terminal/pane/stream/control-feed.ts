import { Failure } from '../../../core/failure.js';
import { startProgram } from '../../../system/run.js';
import type { Pane } from '../pane.js';
import type { Feed, FeedListener } from './feed.js';

/** After these the pane may be gone, or in another session. */
const REARRANGED = /^%(?:layout-change|(?:unlinked-)?window-(?:close|add)|session-changed|client-)/;

/**
 * Reads a pane as a control client, for when its one pipe is someone else's. tmux counts this as an attached client,
 * so it is the second choice. It never asks for pause-after, which would drop a flood's last mark.
 */
export async function openControlFeed(pane: Pane, listener: FeedListener): Promise<Feed> {
  const [session] = (await pane.describe(['session_id'])) ?? [];
  if (!session) throw new Failure('failed', `The pane ${pane.id} has closed.`);
  const { file, env } = pane.tmux.client;
  const args = ['-u', '-C', 'attach-session', '-E', '-f', 'ignore-size', '-t', session];
  const client = startProgram(file, args, { environment: env, keepsPath: true, stdio: ['pipe', 'pipe', 'ignore'] });
  client.stdin?.on('error', () => {});
  const ended = new Promise<void>((resolve) => client.on('close', () => resolve()).on('error', () => resolve()));
  const output = `%output ${pane.id} `;

  async function leaveIfUseless(): Promise<void> {
    const [now, clients, destroys] =
      (await pane.describe(['session_id', 'session_attached', 'destroy-unattached'])) ?? [];
    // This client must not keep alive a session that is set to end when its user leaves.
    if (now !== session || (clients === '1' && destroys !== '0' && destroys !== 'off')) client.stdin?.end();
  }

  const isAttached = await new Promise<boolean>((resolve) => {
    let unfinished = '';
    client.stdout?.setEncoding('latin1').on('data', (piece: string) => {
      const lines = (unfinished + piece).split('\n');
      unfinished = lines.pop() ?? '';
      // A character can be split between lines, so they are joined as bytes.
      let printed = '';
      for (const line of lines) {
        if (line.startsWith(output)) printed += line.slice(output.length);
        else if (line.startsWith('%session-changed')) resolve(true);
        if (REARRANGED.test(line)) leaveIfUseless().catch(() => client.stdin?.end());
      }
      if (printed) listener.bytes(unescapeOctal(printed));
    });
    void ended.then(() => resolve(false));
  });
  if (!isAttached) throw new Failure('failed', `tmux would not let panemate read the pane ${pane.id}.`);
  void ended.then(() => listener.lost());

  return {
    stop(): Promise<void> {
      client.stdin?.end();
      return ended;
    },
  };
}

function unescapeOctal(text: string): Buffer {
  const plain = text.replace(/\\([0-7]{3})/g, (_, octal) => String.fromCharCode(Number.parseInt(octal, 8)));
  return Buffer.from(plain, 'latin1');
}
