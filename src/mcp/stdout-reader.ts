import { StringDecoder } from 'node:string_decoder';
import { deserializeMessage, type JSONRPCMessage, STDIO_DEFAULT_MAX_BUFFER_SIZE } from '@modelcontextprotocol/client';

const MESSAGE_SIGN = '"jsonrpc"';
/** Each costs a parse. */
const MAX_STARTS = 100;

/**
 * Reads messages from a server that also logs to stdout. The client's own reader takes only a line that is all
 * message, so text with no newline after it costs the answer that follows.
 */
export class StdoutReader {
  private readonly onLog: (text: string) => void;
  private readonly decoder = new StringDecoder();
  private readonly messages: JSONRPCMessage[] = [];
  private tail = '';
  private hasLostMessage = false;

  constructor(onLog: (text: string) => void) {
    this.onLog = onLog;
  }

  /** Whether it has written a message that cannot be read, or has not ended one. */
  get isGarbled(): boolean {
    return this.hasLostMessage || this.tail.includes(MESSAGE_SIGN);
  }

  append(chunk: Buffer): void {
    const lines = this.decoder.write(chunk).split('\n');
    lines[0] = this.tail + lines[0];
    this.tail = lines.pop() ?? '';
    for (const line of lines) this.read(line);
    if (this.tail.length <= STDIO_DEFAULT_MAX_BUFFER_SIZE) return;
    this.tail = '';
    const limit = `a line of over ${STDIO_DEFAULT_MAX_BUFFER_SIZE / 2 ** 20} MB`;
    this.onLog(`[${limit}, which is not read]`);
    throw new Error(limit);
  }

  readMessage(): JSONRPCMessage | null {
    return this.messages.shift() ?? null;
  }

  /** The client calls it at the close. What is unfinished may be the cause of that. */
  clear(): void {
    this.hasLostMessage = this.isGarbled;
    this.onLog(this.tail);
    this.tail = '';
  }

  private read(line: string): void {
    const mayHoldMessage = line.includes(MESSAGE_SIGN);
    let start = mayHoldMessage ? line.indexOf('{') : -1;
    for (let tries = 0; start >= 0 && tries < MAX_STARTS; tries++) {
      const message = messageIn(line.slice(start));
      if (message) {
        // A request behind other text is the log's copy of one of ours.
        const isCopy = 'method' in message && line.slice(0, start).trim() !== '';
        if (!isCopy) this.messages.push(message);
        this.onLog(line.slice(0, start));
        return;
      }
      start = line.indexOf('{', start + 1);
    }
    if (mayHoldMessage) this.hasLostMessage = true;
    this.onLog(`${line}\n`);
  }
}

function messageIn(text: string): JSONRPCMessage | undefined {
  try {
    return deserializeMessage(text);
  } catch {
    return undefined;
  }
}
