import { constants, copyFileSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sqlite from 'node-sqlite3-wasm';
import type { Entry } from './formats.js';

/** The latest first. Some may lack a word, since SQLite knows the case of ASCII letters only. */
export function* atuinEntries(path: string, words: readonly string[]): Generator<Entry> {
  const patterns = words.map((word) => `%${word.replace(/[%_\\]/g, '\\$&').replace(/\P{ASCII}+/gu, '%')}%`);
  const conditions = ['deleted_at IS NULL', ...patterns.map(() => "command LIKE ? ESCAPE '\\'")];
  // The latest commands are in the write-ahead log, which this build reads only with the database all to itself.
  const folder = mkdtempSync(join(tmpdir(), 'panemate-'));
  const copy = join(folder, 'history.db');
  let database: sqlite.Database | undefined;
  let query: sqlite.Statement | undefined;
  try {
    for (const end of ['', '-wal'])
      if (existsSync(path + end)) copyFileSync(path + end, copy + end, constants.COPYFILE_FICLONE);
    database = new sqlite.Database(copy, { fileMustExist: true });
    database.exec('PRAGMA locking_mode = EXCLUSIVE');
    query = database.prepare(
      `SELECT command, timestamp / 1000000 AS ms FROM history WHERE ${conditions.join(' AND ')} ORDER BY timestamp DESC`,
    );
    for (const { command, ms } of query.iterate(patterns)) yield { command: String(command), timeMs: Number(ms) };
  } finally {
    try {
      query?.finalize();
    } finally {
      database?.close();
      rmSync(folder, { recursive: true, force: true });
    }
  }
}
