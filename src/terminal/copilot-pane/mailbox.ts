import { mkdtempSync, rmdirSync, rmSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Failure, messageOf } from '../../core/failure.js';
import type { Environment } from '../../core/shell.js';

/** What an opener hands a driver. It travels over a socket, so it is never in an argument, in tmux or on disk. */
export interface Letter {
  environment?: Environment;
  question?: string;
}

export interface Mailbox {
  /** One plain word, fit for a tmux option. */
  address: string;
  close(): void;
}

/** In place of a letter, from a visitor that wants the prompt which the model has cached. */
export const BORROW = 'borrow\n';
const VERSION = 1;
/** A socket's whole path must fit in about 100 bytes. */
const MAX_FOLDER_BYTES = 70;
const PATIENCE_MS = 10_000;

/** Listens in a new folder that only this user can enter. It keeps no process alive. */
export async function openMailbox(onVisit: (socket: Socket) => void): Promise<Mailbox> {
  const base = Buffer.byteLength(tmpdir()) <= MAX_FOLDER_BYTES ? tmpdir() : '/tmp';
  const server = createServer((socket) => onVisit(socket.on('error', () => {}))).unref();
  let address: string;
  try {
    const path = join(mkdtempSync(join(base, 'panemate-')), 'socket');
    address = Buffer.from(path).toString('hex');
    await new Promise<void>((resolve, reject) => server.on('error', reject).listen(path, resolve));
  } catch (error) {
    throw new Failure('failed', `Cannot make a socket in ${base} (${messageOf(error)}). Set TMPDIR to another folder.`);
  }
  const close = (): void => {
    process.off('exit', close);
    server.close();
    removeMailbox(address);
  };
  process.on('exit', close);
  return { address, close };
}

export function removeMailbox(address: string): void {
  try {
    rmSync(pathOf(address), { force: true });
    rmdirSync(dirname(pathOf(address)));
  } catch {
    // Someone else has cleared it away.
  }
}

/** Undefined when nobody listens there any more. */
export function visit(address: string): Promise<Socket | undefined> {
  if (!address) return Promise.resolve(undefined);
  return new Promise((resolve) => {
    const socket = connect(pathOf(address), () => resolve(socket)).on('error', () => resolve(undefined));
  });
}

export async function isListening(address: string): Promise<boolean> {
  return (await visit(address))?.destroy() !== undefined;
}

/** Resolves to whether the other side read the letter. */
export function sendLetter(socket: Socket, letter: Letter): Promise<boolean> {
  return new Promise((resolve) => {
    socket.setTimeout(PATIENCE_MS, () => socket.destroy(new Error('no answer')));
    socket.on('close', (failed) => resolve(!failed));
    socket.resume().end(JSON.stringify({ version: VERSION, ...letter }));
  });
}

/** Anything but a whole letter of this version reads as an empty one. */
export function readLetter(socket: Socket, onBorrow?: () => void): Promise<Letter> {
  return new Promise((resolve) => {
    let text = '';
    socket.setTimeout(PATIENCE_MS, () => socket.destroy());
    socket.setEncoding('utf8').on('data', (piece) => {
      text += piece;
      if (text === BORROW) onBorrow?.();
    });
    socket.on('close', () => resolve(parseLetter(text)));
  });
}

function parseLetter(text: string): Letter {
  try {
    const { version, environment, question } = JSON.parse(text);
    return version === VERSION ? { environment, question } : {};
  } catch {
    return {};
  }
}

function pathOf(address: string): string {
  return Buffer.from(address, 'hex').toString();
}
