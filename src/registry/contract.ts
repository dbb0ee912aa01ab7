import type { Proposal } from '../core/approval.js';
import type { GivenPicture } from '../core/messages.js';

export type ToolResult =
  /** A plain string is a proposal of kind `other`. */
  | { action: 'propose'; proposal: Proposal | string }
  /** A model that cannot see gets the text in the `pictures`. One on another machine gets them only after a card. */
  | { action: 'result'; output: string; pictures?: GivenPicture[] }
  /** `selected` names tools, or groups of them. */
  | { action: 'add_tools'; selected: string[]; message: string }
  | { action: 'error'; message: string };

export interface LineRange {
  /** From 1. */
  startLine?: number;
  /** Inclusive. */
  endLine?: number;
}

export interface ToolContext {
  /** The folder of the user's shell. */
  cwd: string;
  /** Aborted when the user stops the turn. */
  signal: AbortSignal;
  /** When `execute` is true: the proposal as the user approved it, edits included. */
  approved?: Proposal;
  /** Runs the approved command, once, and tells how it ended. */
  runApproved(): Promise<ToolResult>;
  /** Writes the approved edit, once. If the file has changed since its card, it gives a new proposal to return. */
  writeApproved(): Promise<ToolResult>;
  /** Lines of a text file, bounded to what the model can take. A credential file gives a proposal first. */
  readFile(path: string, range?: LineRange): Promise<ToolResult>;
}

export type ToolHandler<Args = Record<string, unknown>, Context extends ToolContext = ToolContext> = (
  args: Args,
  context: Context,
  execute: boolean,
) => ToolResult | Promise<ToolResult>;
