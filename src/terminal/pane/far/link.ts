import { randomBytes } from 'node:crypto';
import { Failure } from '../../../core/failure.js';
import { quotePosix } from '../../subprocess/quoting.js';
import type { PaneStream } from '../stream/pane-stream.js';
import { enterLine, vanishing } from './typing.js';

export interface Reply {
  status: number;
  /** With its errors. */
  output: Buffer;
}

/** With nothing heard. */
const PATIENCE_MS = 20_000;
const CLOSING_MS = 3000;
const PIECE_LENGTH = 400;

/**
 * A POSIX sh behind the relay that runs scripts. They go in with the echo off, and their output comes back inside
 * marks, so neither shows on the screen. `$d` names a folder that a script may make, and that is removed at the end.
 */
export class FarLink {
  private readonly stream: PaneStream;
  private readonly signal: AbortSignal;
  private readonly nonce = randomBytes(8).toString('hex');
  private readonly stopListening: () => void;
  private hex: string[] = [];
  private isReady = false;
  private isCut = false;

  private constructor(stream: PaneStream, signal: AbortSignal) {
    this.stream = stream;
    this.signal = signal;
    this.stopListening = stream.listen({
      mark: ({ kind, id, fields: [hex = ''] }) => {
        // A prompt means that the link has ended, with or without its connection.
        if (kind === 'prompt' || kind === 'far' || (kind === 'bye' && id === this.nonce)) this.isCut = true;
        else if (id === this.nonce && kind === 'ready') this.isReady = true;
        else if (id === this.nonce) this.hex.push(hex);
      },
    });
  }

  static async open(stream: PaneStream, relay: number, prompt: string, signal: AbortSignal): Promise<FarLink> {
    const link = new FarLink(stream, signal);
    const mark = (kind: string): string => String.raw`"\033]7701;1;${kind};${link.nonce};0;%s\007"`;
    // Only a line that starts with `#` counts, so the user's keys do nothing, and neither do these lines in a shell.
    const read = 'while read -r l||exit;[ "$l" != "#" ];do case $l in "#"*)c=$c${l#?};esac;done';
    const loop = `while c=;printf ${mark('ready')};do ${read};eval "$(printf %b "$c")";done`;
    const server = `sh -c 's=$(stty -g);trap "stty $s" 0;trap exit 1 2;stty -echo -icanon min 1;${loop}'`;
    try {
      const reason = await enterLine(stream, vanishing(server, prompt, stream.pane.columns), { relay });
      if (reason) throw new Failure('failed', `Nothing was typed: ${reason}.`);
      await link.ready(signal);
      const folder = `d=\${TMPDIR:-/tmp}/panemate.${link.nonce};trap 'rm -rf "$d";stty $s;printf ${mark('bye')}' 0`;
      await link.send(`${folder};o(){ printf ${mark('data')} $(od -An -v -tx1|tr -d ' \\n'|fold -w 4000);}`, signal);
      return link;
    } catch (error) {
      await link.close();
      throw error;
    }
  }

  /** `mustFinish` for a script that the user's Esc may not cut short. */
  async run(script: string, mustFinish = false): Promise<Reply> {
    const signal = mustFinish ? undefined : this.signal;
    await this.send(`j(){ ${script}\n};{ (j) 2>&1 </dev/null;printf %03d $?;}|o`, signal);
    const bytes = Buffer.from(this.hex.join(''), 'hex');
    if (bytes.length < 3)
      throw new Failure('failed', 'That host lacks od, tr or fold, so use run_command for its files.');
    return { status: Number(bytes.subarray(-3).toString()), output: bytes.subarray(0, -3) };
  }

  /** `farewell` is left on the screen, in place of the line that was typed. */
  async close(farewell = ''): Promise<void> {
    const said = farewell && `printf '%s\\n' ${quotePosix(farewell)};`;
    if (!this.isCut) {
      await this.stream.pane.type(this.isReady ? linesOf(`${said}exit`) : '\x03').catch(() => {});
      await this.stream.until(() => this.isCut, CLOSING_MS);
    }
    this.stopListening();
  }

  private async send(script: string, signal: AbortSignal | undefined): Promise<void> {
    signal?.throwIfAborted();
    if (!this.isCut) {
      [this.hex, this.isReady] = [[], false];
      await this.stream.pane.type(linesOf(script));
    }
    await this.ready(signal);
  }

  private async ready(signal: AbortSignal | undefined): Promise<void> {
    const isOver = (): boolean => this.isReady || this.isCut;
    for (let heard = -1; !isOver() && heard < this.hex.length && !signal?.aborted; ) {
      heard = this.hex.length;
      await this.stream.until(isOver, PATIENCE_MS, signal);
    }
    signal?.throwIfAborted();
    if (this.isCut || !this.isReady) throw new Failure('failed', 'The shell on that host stopped answering.');
  }
}

/** Letters, digits and octal escapes only. */
function linesOf(script: string): string {
  const spelled = Buffer.from(script)
    .toString('latin1')
    .replace(/[^a-z\d]/gi, octal);
  const pieces = spelled.match(new RegExp(`.{1,${PIECE_LENGTH}}`, 'g')) ?? [];
  return `\n${[...pieces, ''].map((piece) => `#${piece}\n`).join('')}`;
}

/** A byte as `printf %b` takes it. */
export function octal(byte: string): string {
  return `\\0${byte.charCodeAt(0).toString(8).padStart(3, '0')}`;
}
