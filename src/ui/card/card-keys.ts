import { type Card, type Choice, promptQuestionOf } from '../../core/approval.js';
import { clip, oneLine, pack, paragraph, widthOf } from '../../text/columns.js';
import type { Theme } from '../text/theme.js';

export type Approval = Exclude<Choice, 'decline' | 'edit' | 'insert'>;

export interface Offer {
  key: string;
  label: string;
  action: Choice | 'view';
}

const VERBS = { command: 'run', edit: 'apply', edits: 'apply all', send: 'send', other: 'go ahead' } as const;
const MAX_VERB_WIDTH = 14;

/** How each approval ends the sentence `type yes to run`. */
const MANNERS: Record<Approval, string> = {
  approve: '',
  allow_reads: ' and allow reads',
  allow_conversation: ' all conversation',
  allow_always: ' always',
  allow_project: ' always here',
  scratch: ' in a scratch pane',
  approve_without_undo: ' without undo',
  approve_alongside: ' alongside',
};

export function isApproval(action: Offer['action']): action is Approval {
  return action in MANNERS;
}

/** Consent that outlasts the card always takes Enter: a pause after a sentence's first letter must not give it. */
export const LASTING_CONSENTS: Partial<Record<Approval, string>> = {
  allow_conversation: 'Allow this for the rest of the conversation?',
  allow_always: 'Allow this for good?',
  allow_project: 'Allow this in this project, for good?',
};

/** The keys that allow a command, in fewer and fewer words. They are a convenience, and should cost a small pane no row. */
const ALLOW_LABELS = [
  { allow_conversation: 'allow in this conversation', allow_project: 'in this project' },
  { allow_conversation: 'allow in chat', allow_project: 'in project' },
];

/** The keys of a card, in the order of its key line. */
export function offersOf({ proposal, choices, rehearsal }: Card): Offer[] {
  const verb = clip(oneLine((proposal.kind === 'other' && proposal.verb) || VERBS[proposal.kind]), MAX_VERB_WIDTH);
  const offers: Offer[] = [
    { key: 'y', label: verb, action: 'approve' },
    { key: 'v', label: 'view', action: 'view' },
    { key: 'e', label: 'edit', action: 'edit' },
    { key: 'i', label: 'insert', action: 'insert' },
    { key: 'n', label: 'no', action: 'decline' },
    { key: 'a', label: 'allow reads', action: 'allow_reads' },
    { key: 'c', label: 'this conversation', action: 'allow_conversation' },
    { key: choices.includes('allow_reads') ? 'w' : 'a', label: 'always', action: 'allow_always' },
    { key: 'p', label: 'this project', action: 'allow_project' },
    { key: 's', label: 'scratch pane', action: 'scratch' },
    { key: 'u', label: `${verb} without undo`, action: 'approve_without_undo' },
    { key: 'o', label: `${verb} alongside`, action: 'approve_alongside' },
  ];
  const hasMore = proposal.kind === 'send' || (rehearsal !== undefined && rehearsal.status !== 'skipped');
  return offers.filter(({ action }) => (action === 'view' ? hasMore : choices.includes(action)));
}

export function keyHint(key: string, label: string, theme: Theme): string {
  return `${theme.cyan(`[${key}]`)} ${label}`;
}

/** `manner` is the approval that a typed `yes` would give. Approvals are left out until the card has been read. */
export function offerHints(card: Card, manner: Approval, isRead: boolean, theme: Theme): string[] {
  return offersOf(card)
    .filter(({ action }) => (isRead || !isApproval(action)) && (action !== 'view' || !card.rehearsal))
    .filter(({ action }) => !allowsCommand(card, action))
    .map(({ key, label, action }) =>
      action === 'approve' && card.risk === 'danger'
        ? `type ${theme.red.bold('yes')} to ${label}${MANNERS[manner]}`
        : keyHint(key, label, theme),
    );
}

/** The hints, and after them the keys that allow a command, in the longest wording that takes no more rows than the shortest. */
export function withAllowKeys(hints: string[], last: string[], card: Card, width: number, theme: Theme): string[] {
  const offers = offersOf(card).filter(({ action }) => allowsCommand(card, action));
  if (offers.length === 0) return keyRows([...hints, ...last], width);
  const shortest = keyRows([...hints, keyHint(offers.map(({ key }) => key).join('/'), 'allow', theme), ...last], width);
  const worded = ALLOW_LABELS.map((labels: Partial<Record<Offer['action'], string>>) =>
    keyRows(
      [...hints, offers.map(({ key, action }) => keyHint(key, labels[action] ?? '', theme)).join('  '), ...last],
      width,
    ),
  );
  return (
    worded.find((rows) => rows.length <= shortest.length && rows.every((row) => widthOf(row) <= width)) ?? shortest
  );
}

function allowsCommand({ proposal }: Card, action: Offer['action']): boolean {
  return proposal.kind === 'command' && (action === 'allow_conversation' || action === 'allow_project');
}

export function keyRows(hints: string[], width: number): string[] {
  return pack(hints, '  ', width);
}

export function promptQuestionRows(card: Card, width: number, theme: Theme): string[] {
  const question = promptQuestionOf(card);
  return question ? paragraph(question, width, theme.yellow.bold(' ? '), theme.yellow) : [];
}
