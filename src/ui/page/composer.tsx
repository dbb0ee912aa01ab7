import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { sizeInWords } from '../../core/quantities.js';
import type { CommandOutline } from '../../core/session.js';
import { readSubmission } from '../pane/submission.js';
import { post } from './api.js';
import { useAttachments } from './attachments.js';
import { oneLine } from './format.js';
import { Icon, IconButton } from './icon.js';
import type { Live } from './live.js';
import { cardWords, isAnswerWord } from './open-card.js';
import { ModeAndModel, StatusLine } from './status.js';
import { useSuggestions } from './suggestions.js';

const OWN_COMMANDS = [
  { name: 'help', summary: 'List keys and commands' },
  { name: 'clear', summary: 'Start a new conversation' },
];
const INTENT_MS = 5000;

export const allCommands = (live: Live): CommandOutline[] => [...OWN_COMMANDS, ...(live.detail?.commands ?? [])];

export function Composer({ live, onSent }: { live: Live; onSent(): void }): JSX.Element {
  const draftKey = `panemate.draft.${live.conversation}`;
  const [text, setText] = useState(() => sessionStorage.getItem(draftKey) ?? '');
  const [chosen, setChosen] = useState<number | 'dismissed'>(-1);
  const field = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  /** The card that was open when the text was begun. A `y` answers no other. */
  const meantFor = useRef<string>(undefined);
  const intentAt = useRef(0);
  const fail = (text: string): void => live.show({ kind: 'error', text });
  const { files, isDragging, add, keep } = useAttachments(fail);
  const commands = allCommands(live);
  const offered = useSuggestions(text, commands, live.path);
  const suggestions = chosen === 'dismissed' ? [] : offered;
  const card = live.transcript.openCard;

  useLayoutEffect(() => {
    const { current } = field;
    current?.style.setProperty('height', 'auto');
    current?.style.setProperty('height', `${current.scrollHeight}px`);
  }, [text]);
  useLayoutEffect(
    () => document.getElementById(`suggestion-${chosen}`)?.scrollIntoView({ block: 'nearest' }),
    [chosen],
  );

  function write(next: string): void {
    setText(next);
    setChosen(-1);
    sessionStorage.setItem(draftKey, next.slice(0, 200_000));
  }

  function onInput(next: string): void {
    if (!text || !isAnswerWord(next.trim()) || !next.startsWith(text)) meantFor.current = card?.id;
    write(next);
    if (next.startsWith('/') || Date.now() - intentAt.current < INTENT_MS) return;
    intentAt.current = Date.now();
    post(`${live.path}/intent`).catch(() => {});
  }

  async function submit(): Promise<void> {
    const line = text.trim();
    if (!line || !live.detail) return;
    if (isAnswerWord(line) && (card || meantFor.current)) {
      if (card?.id !== meantFor.current) fail('The card changed while you typed, so nothing was answered.');
      if (card?.id !== meantFor.current || cardWords.take?.(line)) write('');
      return;
    }
    const names = commands.map(({ name }) => name);
    const submission = readSubmission(line, names, () => false, card !== undefined);
    onSent();
    if (submission.kind === 'unknown') return fail(submission.message);
    write('');
    if (submission.kind === 'command') return run(submission.name, submission.argument);
    keep([]);
    const sent = files.map(({ name, data }) => ({ name, data }));
    if (await live.act('messages', { text: line, files: sent, interject: true })) return;
    write([line, field.current?.value].filter(Boolean).join('\n'));
    keep(files);
  }

  function run(name: string, argument: string): void {
    if (!OWN_COMMANDS.some((own) => own.name === name)) void live.runCommand(name, argument);
    else if (argument) fail(`/${name} takes nothing after it, so nothing was done. Type it alone.`);
    else if (name === 'help') live.show({ kind: 'help' });
    else void live.act('clear');
  }

  function actionOf({ key, shiftKey, isComposing }: KeyboardEvent): (() => unknown) | undefined {
    if (isComposing || shiftKey) return undefined;
    const [count, at] = [suggestions.length, Number(chosen)];
    const taken = suggestions[key === 'Tab' ? Math.max(0, at) : at];
    if ((key === 'Tab' || key === 'Enter') && taken && taken.line !== text) return () => write(taken.line);
    if (key === 'Enter') return submit;
    if (count > 0 && key === 'Escape') return () => setChosen('dismissed');
    if (count > 0 && key === 'ArrowDown') return () => setChosen((at + 1) % count);
    if (count > 0 && key === 'ArrowUp') return () => setChosen(at > 0 ? at - 1 : count - 1);
    const last = key === 'ArrowUp' && !text && live.transcript.items.findLast((item) => item.kind === 'request');
    return last ? () => write(last.text) : undefined;
  }

  function onKeyDown(event: KeyboardEvent): void {
    const action = actionOf(event);
    if (action) event.preventDefault();
    action?.();
  }

  const atCard =
    card?.risk === 'danger' ? 'yes approves, n declines, or ask about it' : 'y approves, n declines, or ask about it';
  return (
    <>
      <div class={isDragging ? 'composer dragging' : 'composer'}>
        {suggestions.length > 0 && (
          <div class="suggestions" id="suggestions" role="listbox" aria-label="Suggestions" tabIndex={-1}>
            {suggestions.map(({ label, detail, line }, index) => (
              <button
                key={line}
                type="button"
                role="option"
                id={`suggestion-${index}`}
                tabIndex={-1}
                aria-selected={index === chosen}
                onMouseDown={(event) => event.preventDefault()}
                onClick={() => write(line)}
              >
                <code>{oneLine(label)}</code>
                <span>{detail}</span>
              </button>
            ))}
          </div>
        )}
        {files.length > 0 && (
          <div class="chips">
            {files.map((file, index) => (
              <span key={index} class="chip">
                <Icon name="file" />
                {oneLine(file.name)} <span class="muted">{sizeInWords(file.size)}</span>
                <IconButton
                  name="close"
                  label={`Remove ${file.name}`}
                  onClick={() => keep(files.filter((other) => other !== file))}
                />
              </span>
            ))}
          </div>
        )}
        <textarea
          ref={field}
          rows={1}
          data-first-focus
          aria-label="Message"
          aria-controls={suggestions.length > 0 ? 'suggestions' : undefined}
          aria-activedescendant={suggestions[Number(chosen)] && `suggestion-${chosen}`}
          placeholder={isDragging ? 'Drop text files here' : card ? atCard : 'Ask, or say what to do'}
          value={text}
          onInput={({ currentTarget }) => onInput(currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <div class="tools">
          <IconButton name="clip" label="Attach files" onClick={() => picker.current?.click()} />
          <input
            ref={picker}
            type="file"
            multiple
            hidden
            onChange={({ currentTarget }) => {
              add(currentTarget.files ?? []);
              currentTarget.value = '';
            }}
          />
          <ModeAndModel live={live} />
          {/* It takes the place of Send, so the second half of a double click is not for it. */}
          {live.isBusy && (
            <IconButton
              name="stop"
              label="Stop"
              class="stop"
              onClick={({ detail }) => detail < 2 && live.act('stop')}
            />
          )}
          {(!live.isBusy || text.trim()) && (
            <IconButton name="up" label="Send" class={text.trim() ? 'send ready' : 'send'} onClick={submit} />
          )}
        </div>
      </div>
      <StatusLine status={live.detail?.status} />
    </>
  );
}
