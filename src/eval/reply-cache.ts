import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isFields, parseJson } from '../stream/json-value.js';
import { writeWhole } from '../system/write-file.js';

const VOLATILE = /"(?:tool_call_)?id":"[^"]*"|finished in [\d.]+ m?s/g;

export interface StoredReply {
  /** Of Ollama's stream. */
  lines: string[];
  /** False when the client hung up before the end. */
  isWhole: boolean;
  /** How long the model took. */
  ms: number;
}

/** A model's replies, one file for each request. A file that cannot be read is a miss. */
export class ReplyCache {
  private readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  async read(request: string): Promise<StoredReply | undefined> {
    const stored = parseJson(await readFile(this.fileOf(request), 'utf8').catch(() => ''));
    return isFields(stored) && Array.isArray(stored.lines) ? (stored as unknown as StoredReply) : undefined;
  }

  write(request: string, reply: StoredReply): Promise<void> {
    return writeWhole(this.fileOf(request), JSON.stringify({ ...reply, request: JSON.parse(request) }));
  }

  /** Today's date, the ids of calls and the times that commands took differ from run to run, and mean nothing to a task. */
  private fileOf(request: string): string {
    const stable = request.replaceAll(new Date().toLocaleDateString('sv'), '').replace(VOLATILE, '');
    return join(this.folder, `${createHash('sha256').update(stable).digest('hex').slice(0, 32)}.json`);
  }
}
