export type FailureKind =
  /** The command line or a setting is wrong. */
  | 'usage'
  | 'unreachable'
  | 'model_missing'
  /** The request does not fit the model's window. */
  | 'context_overflow'
  /** The server's own parser rejected a tool call that the model wrote. */
  | 'call_unreadable'
  /** The model, or its server, takes no pictures. */
  | 'picture_refused'
  /** The reply stopped before its end. */
  | 'reply_cut'
  /** What could have saved the turn needed a card that nobody could answer. */
  | 'needs_approval'
  | 'failed';

/** An expected failure. Its message names the cause and the cure, and is shown as it is, with no stack trace. */
export class Failure extends Error {
  readonly kind: FailureKind;
  /** The message's two parts, for a place that shows them apart. With no `cure`, `problem` is all of it. */
  readonly problem: string;
  readonly cure: string | undefined;
  /** The file that the message names. */
  readonly path: string | undefined;

  constructor(kind: FailureKind, problem: string, options: ErrorOptions & { cure?: string; path?: string } = {}) {
    super(options.cure ? `${problem} ${options.cure}` : problem, options);
    this.name = 'Failure';
    this.kind = kind;
    this.problem = problem;
    this.cure = options.cure;
    this.path = options.path;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `ENOENT`-style code of a system error. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
