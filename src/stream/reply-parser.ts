import type { RequestedCall, ToolSpec } from '../core/messages.js';
import type { CallProblem, ReplyPiece } from '../core/model.js';
import { isFields } from './json-value.js';
import { MAX_REPLY_CHARACTERS, sizeOf, tooLong } from './limits.js';

export interface ReplyDelta {
  text?: string;
  thinking?: string;
  calls?: { name: unknown; args: unknown }[];
}

export interface ParserOptions {
  /** False gives the raw baseline: native calls only, unrepaired, and the text untouched. */
  recover?: boolean;
}

export interface ReplyOutcome {
  pieces: ReplyPiece[];
  calls: RequestedCall[];
  problems: CallProblem[];
}

/** Turns one reply of any vendor into prose, thinking and checked calls. */
export class ReplyParser {
  readonly #tools: readonly ToolSpec[];
  readonly #native: { name: unknown; args: unknown }[] = [];
  #size = 0;

  constructor(tools: readonly ToolSpec[], _options: ParserOptions = {}) {
    this.#tools = tools;
  }

  feed({ text = '', thinking = '', calls = [] }: ReplyDelta): ReplyPiece[] {
    this.#size += text.length + thinking.length + sizeOf(calls);
    if (this.#size > MAX_REPLY_CHARACTERS) throw tooLong();
    this.#native.push(...calls);
    const pieces: ReplyPiece[] = [
      { type: 'thinking', text: thinking },
      { type: 'text', text },
    ];
    return pieces.filter((piece) => piece.text !== '');
  }

  finish(reason: 'stop' | 'length' | 'broken'): ReplyOutcome {
    const outcome: ReplyOutcome = { pieces: [], calls: [], problems: [] };
    if (reason === 'broken') return outcome;
    for (const { name, args } of reason === 'length' ? this.#native.slice(0, -1) : this.#native) {
      const tool = this.#tools.find((candidate) => candidate.name === name);
      if (tool && isFields(args)) outcome.calls.push({ name: tool.name, args });
      else outcome.problems.push({ kind: 'unknown_tool', message: `There is no tool named ${String(name)}.` });
    }
    return outcome;
  }
}
