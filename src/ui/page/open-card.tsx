import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { approves, type Card, type Choice } from '../../core/approval.js';
import { CardFrame } from './card.js';
import { capitalised, oneLine } from './format.js';
import type { Live } from './live.js';

/** A click or a key that was meant for the last card, or for nothing, must not approve this one. */
const UNREAD_MS = 400;
const VERBS = { command: 'run', edit: 'apply', edits: 'apply all', send: 'send', other: 'go ahead' };

function labelsOf({ proposal }: Card): Record<Choice, string> {
  const verb = capitalised(oneLine((proposal.kind === 'other' && proposal.verb) || VERBS[proposal.kind]));
  return {
    insert: 'Put on my prompt',
    scratch: `${verb} in a scratch pane`,
    approve_without_undo: `${verb} without undo`,
    approve_alongside: `${verb} alongside`,
    allow_reads: 'Allow reads',
    allow_conversation: 'Allow in this conversation',
    allow_project: 'Allow in this project',
    allow_always: 'Always allow',
    decline: 'Decline',
    edit: 'Edit',
    approve: verb,
  };
}

const WORDS: Record<string, Choice> = { y: 'approve', yes: 'approve', n: 'decline', no: 'decline', e: 'edit' };
const isMain = (choice: Choice): boolean => Object.values(WORDS).includes(choice);
export const isAnswerWord = (text: string): boolean => Object.hasOwn(WORDS, text.toLowerCase());

/** Lets the composer answer with a word. It tells whether the word was taken. */
export const cardWords: { take?(word: string): boolean } = {};

/** A word typed below cannot approve what is still out of sight. It brings the next part of the card into view. */
function turnsPage(): boolean {
  const [subject, view] = [document.querySelector('.card.open > .stack'), document.querySelector('.scroller')];
  if (!subject || !view || subject.getBoundingClientRect().bottom <= view.getBoundingClientRect().bottom) return false;
  view.scrollBy({ top: view.clientHeight * 0.8 });
  return true;
}

export function OpenCard({ card, live }: { card: Card; live: Live }): JSX.Element {
  const { proposal, choices, risk } = card;
  const [isRead, setRead] = useState(false);
  const [typed, setTyped] = useState('');
  const [edited, setEdited] = useState<string>();
  const [leftOut, setLeftOut] = useState<number[]>([]);
  const field = useRef<HTMLTextAreaElement>(null);
  const yesField = useRef<HTMLInputElement>(null);
  const labels = labelsOf(card);
  const isConfirmed = risk !== 'danger' || typed.trim().toLowerCase() === 'yes';
  const isEditing = edited !== undefined;

  useEffect(() => {
    const timer = setTimeout(setRead, UNREAD_MS, true);
    return () => clearTimeout(timer);
  }, []);
  useLayoutEffect(() => field.current?.focus(), [isEditing]);

  function answer(fields: object): void {
    document.querySelector<HTMLElement>('[data-first-focus]')?.focus({ preventScroll: true });
    void live.act('answers', { card: card.id, ...fields });
  }

  function choose(choice: Choice, hasYes = isConfirmed): boolean {
    if (!choices.includes(choice) || (approves(choice) && !(isRead && hasYes && !isEditing))) return false;
    if (choice === 'edit') {
      setEdited(proposal.kind === 'command' ? proposal.command : proposal.kind === 'send' ? proposal.text : '');
      void live.act('keep', { card: card.id });
    } else
      answer({ choice, confirm: hasYes ? 'yes' : undefined, left_out: choice === 'approve' ? leftOut : undefined });
    return true;
  }

  useLayoutEffect(() => {
    cardWords.take = (word) => {
      const choice = WORDS[word.toLowerCase()];
      if (choice === 'approve' && turnsPage()) return false;
      if (risk !== 'danger' || word.toLowerCase() !== 'y') return choice !== undefined && choose(choice, true);
      yesField.current?.focus();
      return true;
    };
    return () => void delete cardWords.take;
  });

  const submitEdit = (): unknown => edited?.trim() && answer({ choice: 'edit', text: edited });
  function cancelEdit(): void {
    setEdited(undefined);
    document.querySelector<HTMLElement>('[data-first-focus]')?.focus();
  }
  function onEditorKey(event: KeyboardEvent): void {
    if (event.isComposing || !(event.key === 'Escape' || (event.key === 'Enter' && !event.shiftKey))) return;
    event.preventDefault();
    if (event.key === 'Enter') submitEdit();
    else cancelEdit();
  }
  function onYesKey(event: KeyboardEvent): void {
    if (event.key !== 'Enter') return;
    // The answer moves the focus to the message, where this key would start a new line.
    event.preventDefault();
    choose('approve');
  }

  const editor = isEditing && (
    <textarea
      ref={field}
      class="field editor"
      aria-label="Edit the proposal"
      spellcheck={false}
      autocapitalize="off"
      rows={Math.min(12, edited.split('\n').length + 1)}
      value={edited}
      onInput={({ currentTarget }) => setEdited(currentTarget.value)}
      onKeyDown={onEditorKey}
    />
  );
  const items = proposal.kind === 'other' && proposal.items?.length && (
    <div class="output items">
      {proposal.items.map((item, index) => (
        <label key={item}>
          <input
            type="checkbox"
            checked={!leftOut.includes(index)}
            onChange={({ currentTarget }) =>
              setLeftOut(currentTarget.checked ? leftOut.filter((other) => other !== index) : [...leftOut, index])
            }
          />
          {oneLine(item)}
        </label>
      ))}
    </div>
  );
  const offered = (Object.keys(labels) as Choice[]).filter((choice) => choices.includes(choice));
  const button = (choice: Choice): JSX.Element => (
    <button
      key={choice}
      type="button"
      class={choice === 'approve' ? 'button primary' : isMain(choice) ? 'button' : 'button quiet'}
      disabled={approves(choice) && !(isRead && isConfirmed)}
      onClick={() => choose(choice)}
    >
      {labels[choice]}
    </button>
  );
  return (
    <CardFrame card={card} folders={live.detail ?? {}} editor={editor} items={items || undefined}>
      {isEditing ? (
        <footer>
          <span class="others muted">It is rated again before anything runs.</span>
          <button type="button" class="button" onClick={cancelEdit}>
            Cancel
          </button>
          <button type="button" class="button primary" disabled={!edited.trim()} onClick={submitEdit}>
            Review the edit
          </button>
        </footer>
      ) : (
        <footer>
          <span class="others">{offered.filter((choice) => !isMain(choice)).map(button)}</span>
          {offered.filter((choice) => isMain(choice) && choice !== 'approve').map(button)}
          {risk === 'danger' && (
            <input
              ref={yesField}
              class="field yes"
              aria-label="Type yes to confirm"
              placeholder="Type yes"
              autocomplete="off"
              autocapitalize="off"
              spellcheck={false}
              value={typed}
              onInput={({ currentTarget }) => setTyped(currentTarget.value)}
              onKeyDown={onYesKey}
            />
          )}
          {offered.includes('approve') && button('approve')}
        </footer>
      )}
    </CardFrame>
  );
}
