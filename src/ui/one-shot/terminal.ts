import { openSync } from 'node:fs';
import type { ConnectOpts, SocketConstructorOpts } from 'node:net';
import { ReadStream, WriteStream } from 'node:tty';

export interface Terminal {
  input: ReadStream;
  output: WriteStream;
}

const DEVICE = '/dev/tty';

/** The controlling terminal, whatever stdin and stdout have been pointed at. Undefined when there is none. */
export function openTerminal(): (Terminal & { close(): void }) | undefined {
  let terminal: Terminal;
  try {
    terminal = { input: openInput(), output: openOutput() };
  } catch {
    return undefined;
  }
  const { input, output } = terminal;
  const followSize = (): void => {
    // Node keeps the size of stdout and stderr up to date, and of no other stream.
    const probe = openOutput();
    [output.columns, output.rows] = probe.getWindowSize();
    probe.destroy();
    output.emit('resize');
  };
  process.on('SIGWINCH', followSize);
  const close = (): void => {
    process.off('SIGWINCH', followSize);
    input.destroy();
    output.destroy();
  };
  return { input, output, close };
}

/** Without `onread` a paused stream reads one more chunk, which could be a password meant for the command. */
function openInput(): ReadStream {
  const options: SocketConstructorOpts & ConnectOpts = {
    onread: {
      buffer: Buffer.alloc(65536),
      callback: (length, buffer) => {
        input.emit('data', Buffer.from(buffer.subarray(0, length)));
        return true;
      },
    },
  };
  const input = new ReadStream(openSync(DEVICE, 'r'), options);
  return input;
}

function openOutput(): WriteStream {
  return new WriteStream(openSync(DEVICE, 'w'));
}
