import { createHash, createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { withLock } from '../../system/lock.js';
import { statsAt } from '../../system/names.js';
import { writeWhole } from '../../system/write-file.js';

/** A browser's history keeps the link, whatever the page does, so it must soon be worth nothing. */
const LINK_MS = 5 * 60 * 1000;
const KEY_MS = 7 * 24 * 60 * 60 * 1000;

export const randomText = (bytes: number): string => randomBytes(bytes).toString('base64url');

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
const isSame = (one: string, other: string): boolean => timingSafeEqual(digest(one), digest(other));
const signed = (secret: string, text: string): string => createHmac('sha256', secret).update(text).digest('hex');

export interface CredentialOptions {
  /** Browsers are signed out when the user's own changes, but not when a random one does. */
  token?: { value: string; isUsers: boolean };
  stateFolder: string;
  port: number;
  onNewCode?(): void;
}

/**
 * Programs have the token. A link has a code, which a browser trades for a key that outlasts a restart. None of them
 * is ever a cookie, since a cookie goes to every port of this host.
 */
export class Credentials {
  code = randomText(12);
  private readonly options: CredentialOptions;
  private readonly secretPath: string;
  private expiry: NodeJS.Timeout | undefined;

  constructor(options: CredentialOptions) {
    this.options = options;
    this.secretPath = join(options.stateFolder, 'browser-secret');
  }

  kindOf(given: string): 'token' | 'code' | 'key' | undefined {
    if (this.options.token && isSame(given, this.options.token.value)) return 'token';
    if (!isSame(given, this.code)) return this.isKey(given) ? 'key' : undefined;
    this.expiry ??= setTimeout(() => {
      [this.code, this.expiry] = [randomText(12), undefined];
      this.options.onNewCode?.();
    }, LINK_MS).unref();
    return 'code';
  }

  async issueKey(): Promise<string> {
    await withLock(this.options.stateFolder, 'browser-secret', async () => {
      if (!statsAt(this.secretPath)?.size) await writeWhole(this.secretPath, randomText(32), { isPrivate: true });
    });
    return this.keyOf(Date.now());
  }

  /** Shows a page that its key came from here, so that it sends the key to no other program that takes the port. */
  proof(issued: number, challenge: string): string {
    return signed(this.keyOf(issued), challenge);
  }

  close(): void {
    clearTimeout(this.expiry);
  }

  private isKey(given: string): boolean {
    const issued = Number.parseInt(given, 10);
    return Date.now() - issued < KEY_MS && isSame(given, this.keyOf(issued));
  }

  /** The secret is read each time, so that deleting it signs every browser out at once. */
  private keyOf(issued: number): string {
    const { port, token } = this.options;
    const secret = statsAt(this.secretPath)?.size ? readFileSync(this.secretPath, 'utf8') : randomText(32);
    return `${issued}.${signed(secret, `${issued} ${port} ${token?.isUsers ? token.value : ''}`)}`;
  }
}
