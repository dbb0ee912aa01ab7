import type { ComponentChildren, JSX } from 'preact';
import { type Card, editsOf, type Proposal, promptQuestionOf } from '../../core/approval.js';
import type { CardClosing } from '../../core/events.js';
import { counted, sizeInWords } from '../../core/quantities.js';
import { TextDiff } from './diff.js';
import { brief, capitalised, exact, type Folders, oneLine } from './format.js';
import { Icon } from './icon.js';
import { Ticked } from './parts.js';
import { Rehearsal } from './rehearsal.js';

const CLOSINGS: Partial<Record<CardClosing, string>> = {
  decline: 'Declined',

  insert: 'Put on your prompt',
  unanswered: 'Not answered',
  withdrawn: 'Withdrawn',
};

interface CardProps {
  card: Card;
  folders: Folders;
  closing?: CardClosing;
  /** Takes the place of the command or the text, while that is edited. */
  editor?: ComponentChildren;
  /** Takes the place of the plain list of items. */
  items?: ComponentChildren;
  children?: ComponentChildren;
}

/** All that a card says, open or closed. */
export function CardFrame({ card, folders: own, closing, editor, items, children }: CardProps): JSX.Element {
  const { proposal, place, notes, warnings, rehearsal, targets = [] } = card;
  const label = proposal.kind === 'send' && card.risk !== 'danger' ? 'send' : card.risk;
  const folders = place?.remote ? {} : { cwd: place?.cwd ?? own.cwd, home: own.home };
  const reason = proposal.kind === 'command' && proposal.reason !== proposal.command && proposal.reason?.trim();
  const outcome = closing && (CLOSINGS[closing] ?? (card.choices.length > 0 ? 'Approved' : 'Not asked'));
  const listed = proposal.kind === 'other' && proposal.items;
  return (
    <section class={`card risk-${label} ${closing ? 'closed' : 'open'}`} aria-label={`${capitalised(label)} card`}>
      <header>
        <span class="badge">{label}</span>
        <span class={place?.remote ? 'where remote' : 'where'}>{oneLine(whereabouts(card, folders.home))}</span>
        {outcome && <span class="outcome">{outcome}</span>}
      </header>
      <div class="stack">
        {editor || <Subject proposal={proposal} folders={folders} isInput={place?.kind === 'repl'} />}
        {items || (listed && <pre class="output">{listed.map(oneLine).join('\n')}</pre>)}
        {reason && <p class="reason">{oneLine(reason)}</p>}
        {targets.map(({ label, production }) => (
          <p key={label} class={production ? 'note error' : 'note target'}>
            <Icon name="target" />
            <span>
              {production && <strong>Production: </strong>}
              {oneLine(label)}
            </span>
          </p>
        ))}
        {notes.length > 0 && (
          <ul class="stakes">
            {notes.map((note) => (
              <li key={note}>
                <Ticked text={note} />
              </li>
            ))}
          </ul>
        )}
        {[...warnings, ...(closing ? [] : promptQuestion(card))].map((warning) => (
          <p key={warning} class="note warning">
            <Icon name="warning" />
            <span>
              <Ticked text={warning} />
            </span>
          </p>
        ))}
      </div>
      <div class="tail">
        {rehearsal && !(closing && !('counts' in rehearsal)) && (
          <Rehearsal rehearsal={rehearsal} folders={folders} isOpen={!closing} />
        )}
        {children}
      </div>
    </section>
  );
}

function Subject({
  proposal,
  folders,
  isInput,
}: {
  proposal: Proposal;
  folders: Folders;
  isInput: boolean;
}): JSX.Element {
  if (proposal.kind === 'send') return <pre class="output whole">{exact(proposal.text)}</pre>;
  if (proposal.kind === 'other') {
    return (
      <p class="summary">
        <Ticked text={proposal.summary} />
      </p>
    );
  }
  if (proposal.kind === 'command') {
    // Each line has a mark of its own, so that a wrap never looks like a new line.
    return (
      <pre class={isInput ? 'command input' : 'command'}>
        {exact(proposal.command)
          .split('\n')
          .map((line, index) => (
            <code key={index}>{line}</code>
          ))}
      </pre>
    );
  }
  return (
    <>
      {editsOf(proposal).map(({ path, before, after }) => (
        <TextDiff
          key={path}
          path={brief(path, folders)}
          before={before}
          after={after}
          note={before === undefined ? 'new file' : undefined}
        />
      ))}
    </>
  );
}

function whereabouts({ proposal, place, task }: Card, home: string | undefined): string {
  if (proposal.kind === 'send')
    return `to ${proposal.destination} · ${sizeInWords(proposal.pictureBytes ?? new Blob([proposal.text]).size)}`;
  const { kind, program, user, host, via, cwd } = place ?? {};
  const edits = editsOf(proposal);
  return [
    task && `task ${task}`,
    edits.length > 0 && `edit ${counted(edits.length, 'file')}`,
    kind === 'repl' && `input to ${program}`,
    user && host ? `${user}@${host}` : (host ?? user),
    cwd && brief(cwd, { home }),
    via && `via ${via}`,
  ]
    .filter(Boolean)
    .join(' · ');
}

function promptQuestion(card: Card): string[] {
  const question = promptQuestionOf(card);
  return question ? [question] : [];
}
