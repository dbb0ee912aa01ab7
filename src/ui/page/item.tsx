import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { CommandOutline } from '../../core/session.js';
import { printable } from '../../privacy/control-characters.js';
import { CardFrame } from './card.js';
import { Diff } from './diff.js';
import { readUnified } from './diff-rows.js';
import { capitalised, type Folders, oneLine } from './format.js';
import { Icon, type IconName } from './icon.js';
import { Markdown } from './markdown.js';
import { Fault, Fold, Ticked } from './parts.js';
import type { Item, Step } from './transcript.js';

const MARKS: Record<NonNullable<Step['status']>, IconName> = {
  ok: 'check',
  error: 'close',
  refused: 'close',
  declined: 'dash',
  cancelled: 'dash',
};
const KEYS = [
  ['Enter', 'Send. With Shift, start a new line'],
  ['y, n, e, yes', 'With Enter: approve, decline or edit the open card'],
  ['a question', 'At an open card, it is answered and the card stays'],
  ['Esc', 'Stop the model, or decline the open card'],
  ['Tab', 'Complete a /command or an @path'],
  ['Shift Tab', "Go back to the card's buttons"],
  ['Up', 'Recall your last request'],
  ['Ctrl K', 'Search past conversations'],
];

interface ItemProps {
  item: Item;
  folders?: Folders;
  commands?: CommandOutline[];
}

/** A long conversation redraws only the item that has changed. */
export function ItemView({ item, folders = {}, commands = [] }: ItemProps): JSX.Element {
  return useMemo(() => elementOf(item, folders, commands), [item]);
}

function elementOf(item: Item, folders: Folders, commands: CommandOutline[]): JSX.Element {
  switch (item.kind) {
    case 'request':
      return (
        <div class="request">
          <p>{printable(item.text)}</p>
          {item.files?.map((name) => (
            <span key={name} class="chip">
              <Icon name="file" />
              {oneLine(name)}
            </span>
          ))}
        </div>
      );
    case 'reply':
      return (
        <div class="reply">
          {item.source && <span class="badge risk-send">cloud · {oneLine(item.source)}</span>}
          <Markdown text={item.text} />
          {item.isCut && <p class="muted">The reply was cut off here.</p>}
        </div>
      );
    case 'thinking':
      return (
        <Fold class="thinking" summary="Thinking">
          <p>{printable(item.text).trim()}</p>
        </Fold>
      );
    case 'card':
      return (
        <CardFrame card={item.card} folders={folders} closing={item.closing}>
          {item.result && item.closing !== 'decline' && (
            <StepView step={item.result} isOfCommand={item.card.proposal.kind === 'command'} />
          )}
        </CardFrame>
      );
    case 'step':
      return <StepView step={item} />;
    case 'notice':
      return (
        <p class="note">
          <Icon name="info" />
          <span>
            <Ticked text={item.text} />
          </span>
        </p>
      );
    case 'error':
      return <Fault text={item.text} />;
    case 'divider':
      return <p class="divider">{item.text}</p>;
    case 'output':
      if (item.format === 'diff') return <Patch text={item.text} />;
      if (!item.text.trim().includes('\n'))
        return elementOf({ kind: 'notice', text: item.text.trim() }, folders, commands);
      return <pre class="output whole">{printable(item.text).trimEnd()}</pre>;
    case 'help':
      return (
        <dl class="help">
          {[
            ...commands.map(({ name, argumentHint = '', summary }) => [`/${name} ${argumentHint}`, summary]),
            ...KEYS,
          ].map(([name, meaning]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{meaning}</dd>
            </div>
          ))}
        </dl>
      );
  }
}

function StepView({
  step: { status, text, output, changed },
  isOfCommand,
}: {
  step: Step;
  isOfCommand?: boolean;
}): JSX.Element {
  const summary = (
    <>
      <span class="what">
        <Ticked text={isOfCommand ? capitalised(text.replace(/^`.*`: /, '')) : text} />
        {changed && <span class="changed-files">{oneLine(changed)}</span>}
      </span>
      {status && <Icon name={MARKS[status]} />}
    </>
  );
  const hasOutput = (status === 'ok' || status === 'error') && !output.startsWith('[no output]');
  return (
    <Fold class={`step ${status ?? ''}`} summary={summary} isOpen={isOfCommand && hasOutput}>
      <pre class="output">{printable(output).trimEnd()}</pre>
    </Fold>
  );
}

function Patch({ text }: { text: string }): JSX.Element {
  return (
    <div class="stack">
      {readUnified(text).map(({ path, remark = '', hunks }) =>
        path === undefined ? (
          <p key={remark} class="muted">
            <Ticked text={remark} />
          </p>
        ) : (
          <Diff key={path} path={path} hunks={hunks} />
        ),
      )}
    </div>
  );
}
