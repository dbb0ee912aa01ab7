import type { Mode, Proposal, Risk } from '../../core/approval.js';
import type { Tool } from '../../registry/registry.js';
import type { Allowance } from '../../store/allowed-commands.js';
import type { Question } from './question.js';

/** What the user has allowed in advance. */
export interface Permissions {
  mode: Mode;
  /** The --yes flag. */
  yes: boolean;
  /** The --online flag. */
  online: boolean;
  /** The --send-pictures flag. */
  sendPictures?: boolean;
  /** The `[a]` key of a `read` card. */
  reads: boolean;
  /** The commands allowed for this conversation. */
  commands: Allowance[];
}

export interface Judged {
  kind: Exclude<Proposal['kind'], 'edits'>;
  risk: Risk;
  /** The user's own pattern that covers the command. */
  pattern?: { verdict: 'allow' } | { verdict: 'deny'; pattern: string };
  /** For something to send: the user has allowed its destination. */
  hasConsent?: boolean;
  /** For an edit: git tracks the file, and it is no dotfile. */
  isRoutineEdit?: boolean;
  /** For a command: it shows something outside the project, so leave to run reads does not cover it. */
  readsOutside?: boolean;
  /** For the call of an MCP tool, which may change anything, also on another machine. */
  mcp?: { isAllowed: boolean };
  /** It comes from an investigation. */
  readsOnly?: boolean;
  /** No mode, flag or pattern may answer for the user. */
  mustAsk: boolean;
}

export type Decision = { action: 'run' | 'ask' } | { action: 'refuse'; reason: string };

export const ONLY_READS = 'an investigation may only read';

/** panemate's own tools that act only through a proposal, or only look. */
export const READING_TOOLS = ['run_command', 'read_file', 'search_files', 'list_files', 'read_manual'];

/** A user's tool or a server's is code that the gate cannot see into, so its `readOnly` counts for nothing. */
export function isKnownToRead({ name, file, mcp }: Tool): boolean {
  return READING_TOOLS.includes(name) && !file && !mcp;
}

/** The user has asked for the step themselves, so neither a mode nor a pattern has a say. */
export function decideQuestion({ coveredBy }: Question, permissions: Permissions): Decision {
  return { action: coveredBy && permissions[coveredBy] ? 'run' : 'ask' };
}

export function decide(
  { kind, risk, pattern, mustAsk, hasConsent, isRoutineEdit, readsOutside, mcp, readsOnly }: Judged,
  permissions: Permissions,
): Decision {
  if (pattern?.verdict === 'deny') {
    return { action: 'refuse', reason: `the user's settings deny \`${pattern.pattern}\`` };
  }
  if (readsOnly && risk !== 'read') return { action: 'refuse', reason: ONLY_READS };
  if (permissions.mode === 'plan' && risk !== 'read' && (kind !== 'send' || mcp)) {
    return { action: 'refuse', reason: 'plan mode allows only commands that read' };
  }
  if (risk === 'danger' || mustAsk) return { action: 'ask' };
  if (kind === 'other') return { action: mcp?.isAllowed || (risk === 'read' && permissions.yes) ? 'run' : 'ask' };
  if (kind === 'send') return { action: permissions.online || hasConsent ? 'run' : 'ask' };
  const readsRun = (permissions.mode === 'auto' || permissions.reads) && !readsOutside;
  const isCovered =
    permissions.yes ||
    pattern?.verdict === 'allow' ||
    (risk === 'read' && readsRun) ||
    (isRoutineEdit && permissions.mode === 'auto');
  return { action: isCovered ? 'run' : 'ask' };
}
