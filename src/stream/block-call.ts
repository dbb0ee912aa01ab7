import type { Message } from '../core/messages.js';
import type { BlockTerms, ModelEvent, ReplyEnd } from '../core/model.js';
import { HEREDOC, isShellLabel, soleShellBlock } from './shell-block.js';

const OPENING = /^([ \t]*)(`{3,})([^`]*)$/;
const ONE_LINE_BLOCK = /^[ \t]*```(?:(?:ba|z|fi)?sh )?([^`]+)```\s*$/;
/** One word alone is more often an answer than a command. */
const ONLY_INLINE_CODE = /^\s*`([^`\s]+ [^`\n]+)`\s*$/;
/** The start of a fence, or what may yet become one. */
const MAY_BE_FENCE = /```|`+$/;
const MAX_LEAD_IN = 300;

/** How the words before a block show that it is not the next step. */
const ASIDE =
  /\b(?:if you(?:['’]d| would| ever)? (?:want|like|wish|prefer|need)|you (?:can|could|may|might) also|alternatively|to undo|never (?:run|use)|(?:don['’]t|do not) (?:run|use)|(?:output|result) (?:is|was|will be|would be|looks?))\b/i;
const ASIDE_AFTER_WORK = /\b(?:you (?:can|could|may|might)|for example|i (?:ran|used)|command (?:was|used))\b/i;
const NEXT_STEP = /\b(?:now|next|let me|let['’]s|I['’]ll|I will|run|try)\b/i;
const FAILED = /^\[exit code [1-9]/m;
/** How a model that writes only commands asks for the rest of an output. */
const READS_CUT_OUTPUT = /^(?:read_file|cat) ["']?(output:\d+)["']?$/;
const MAX_QUOTED_MESSAGES = 8;

/**
 * The events of a reply in which the first shell code block is the call. That block is taken out of the text, and the
 * reply ends there: a small model goes on to make up the output.
 */
export async function* withBlockAsCall(
  events: AsyncIterable<ModelEvent>,
  terms: BlockTerms,
  messages: readonly Message[] = [],
): AsyncGenerator<ModelEvent> {
  const reader = new BlockReader(terms, messages);
  const shown = (text: string): ModelEvent[] => (text ? [{ type: 'text', text }] : []);
  try {
    for await (const event of events) {
      if (event.type === 'text') {
        yield* shown(reader.feed(event.text));
        if (reader.hasGoneOn) return yield reader.withCall({ type: 'end', reason: 'stop', calls: [], problems: [] });
      } else if (event.type === 'end') {
        yield* shown(reader.finish(event.reason === 'stop' && event.calls.length === 0));
        yield reader.withCall(event);
      } else yield event;
    }
  } catch (error) {
    yield* shown(reader.finish(false));
    throw error;
  }
}

interface OpenBlock {
  marks: string;
  /** Its lines so far, when it may be the call. */
  held?: string;
  /** Inside a here-document, a fence is only text. */
  heredocEnd?: string;
}

/** `feed` and `finish` return the text that is sure to be prose. */
class BlockReader {
  /** More than blanks has followed the call. Until then the server's own end, with its counts, is worth waiting for. */
  hasGoneOn = false;
  readonly #terms: BlockTerms;
  readonly #messages: readonly Message[];
  #command: string | undefined;
  #prose = '';
  #hasSpoken = false;
  #isAtLineStart = true;
  /** The part of the current line that has not been passed on. */
  #line = '';
  #block: OpenBlock | undefined;

  constructor(terms: BlockTerms, messages: readonly Message[]) {
    this.#messages = messages;
    this.#terms = terms;
  }

  feed(text: string): string {
    let shown = '';
    for (const part of text.split(/(?<=\n)/)) {
      if (this.#command === undefined) shown += this.#read(part);
      else this.hasGoneOn ||= part.trim() !== '';
    }
    return shown;
  }

  /** With `isWhole`, the model has stopped by itself, so a block that it left open is complete. */
  finish(isWhole: boolean): string {
    if (this.#command !== undefined) return '';
    const rest = `${this.#block?.held ?? ''}${this.#line}`;
    const open = this.#block;
    const isClosed = rest.trimEnd().endsWith('```');
    [this.#block, this.#line] = [undefined, ''];
    if (!isWhole) return rest;
    if (open) return open.held === undefined ? rest : this.#take(fenced(rest, isClosed), rest);
    const inline = ONE_LINE_BLOCK.exec(rest) ?? (this.#hasSpoken ? null : ONLY_INLINE_CODE.exec(rest));
    return inline ? this.#take(`\`\`\`\n${inline[1]}\n\`\`\``, rest) : rest;
  }

  withCall(end: ReplyEnd): ReplyEnd {
    const command = this.#command;
    if (command === undefined || end.calls.length > 0) return { ...end, blocksAreCalls: true };
    const path = READS_CUT_OUTPUT.exec(command)?.[1];
    const call = path ? { name: 'read_file', args: { path } } : { name: 'run_command', args: { command } };
    return { ...end, reason: 'stop', calls: [call], blocksAreCalls: true };
  }

  #read(part: string): string {
    this.#line += part;
    if (this.#block) return part.endsWith('\n') ? this.#endLineInBlock(this.#block) : '';
    const isOnlyCode = !this.#hasSpoken && /^\s*(?:`[^`\n]*(?:`\s*)?)?$/.test(this.#line);
    if (isOnlyCode && this.#line.includes('`') && !OPENING.test(this.#line)) return '';
    const fence = this.#line.search(MAY_BE_FENCE);
    const before = fence < 0 ? this.#line : this.#line.slice(0, fence);
    const isIndent = /^[ \t]*$/.test(before) && (fence >= 0 || this.#isAtLineStart);
    const shown = isIndent ? '' : this.#say(before);
    this.#line = this.#line.slice(shown.length);
    return part.endsWith('\n') ? shown + this.#endLineInProse() : shown;
  }

  #endLineInProse(): string {
    const line = this.#line;
    this.#line = '';
    const inline = ONE_LINE_BLOCK.exec(line);
    if (inline) return this.#take(`\`\`\`\n${inline[1]}\n\`\`\``, line);
    const [, , marks, info = ''] = OPENING.exec(line) ?? [];
    if (!marks) return this.#say(line);
    const mayBeCall = isShellLabel(info) && this.#invitesCall();
    this.#block = { marks, held: mayBeCall ? line : undefined };
    return mayBeCall ? '' : this.#say(line);
  }

  #endLineInBlock(block: OpenBlock): string {
    const line = this.#line;
    this.#line = '';
    const closes = !block.heredocEnd && line.trim().startsWith(block.marks) && /^`+$/.test(line.trim());
    if (line.trim() === block.heredocEnd) block.heredocEnd = undefined;
    else if (block.held) block.heredocEnd ??= HEREDOC.exec(line)?.[1];
    if (closes) this.#block = undefined;
    if (block.held === undefined) return this.#say(line);
    block.held += line;
    return closes ? this.#take(fenced(block.held, true), block.held) : '';
  }

  /** Makes the block the call, or else returns it as it was `written`. */
  #take(block: string, written: string): string {
    const command = this.#invitesCall() ? soleShellBlock(block) : undefined;
    if (command === undefined || this.#isQuote(command)) return this.#say(written);
    this.#command = command;
    return '';
  }

  /** A summary quotes the command that has just run, and an answer quotes a script or a listing that it has been shown. */
  #isQuote(command: string): boolean {
    if (this.#terms.succeeded.includes(command)) return true;
    // A script that was asked for is to be read.
    if (command.startsWith('#!') && /\bscript\b/i.test(this.#messages.at(-1)?.content ?? '')) return true;
    if (NEXT_STEP.test(this.#sentences.at(-1) ?? '')) return false;
    const lines = linesOf(command);
    return this.#messages.slice(-MAX_QUOTED_MESSAGES).some(({ role, content }) => {
      // An error may name its own cure, and a request the very command that is wanted.
      const isSource = role === 'tool' || (role === 'user' && this.#hasSpoken);
      const sections = isSource ? content.split('</terminal>').filter((section) => !FAILED.test(section)) : [];
      const shown = new Set(sections.flatMap(linesOf));
      return lines.every((line) => shown.has(line));
    });
  }

  get #sentences(): string[] {
    return this.#prose.trim().split(/(?<=[.!?])\s+|\n+/);
  }

  #invitesCall(): boolean {
    const { wish, succeeded } = this.#terms;
    if (wish === 'explanation' || wish === 'method') return false;
    const sentences = this.#sentences;
    const leadIn = sentences.at(-1) ?? '';
    if (ASIDE.test(leadIn) || (succeeded.length > 0 && ASIDE_AFTER_WORK.test(leadIn))) return false;
    // A question that has had its answer needs no command.
    const isAnswered = sentences.length > 1 || /[.!]$|\b(?:example|e\.g|like (?:this|so)|such as)\b/i.test(leadIn);
    return wish === 'job' || !isAnswered;
  }

  #say(text: string): string {
    if (!text) return text;
    this.#prose = (this.#prose + text).slice(-MAX_LEAD_IN);
    this.#hasSpoken ||= text.trim() !== '';
    this.#isAtLineStart = text.endsWith('\n');
    return text;
  }
}

/** The block between fences that nothing in it can close. */
function fenced(block: string, isClosed: boolean): string {
  const fence = '~'.repeat(100);
  const opened = block.replace(/`{3,}/, fence);
  return `${isClosed ? opened.trimEnd().replace(/`+$/, '').trimEnd() : opened}\n${fence}`;
}

/** Less their indents, and the numbers that a listing of a file gives them. */
function linesOf(text: string): string[] {
  return text.split('\n').flatMap((line) => line.replace(/^\s*(?:\d+(?:\t|: ?|\| ?| {2}))?/, '').trim() || []);
}
