import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Question } from '../../core/hosting.js';
import { printable } from '../../privacy/control-characters.js';
import { oneLine } from './format.js';
import { IconButton } from './icon.js';

/** What a /command asks: one of its options, or else a secret. */
export function QuestionDialog({
  question: { prompt, options },
  onReply,
}: {
  question: Omit<Question, 'id'>;
  onReply(text?: string): void;
}): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const reply = useRef<string>(undefined);
  const [text, setText] = useState('');
  const words = text.toLowerCase().split(/\s+/);
  const shown = options?.filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)));
  useLayoutEffect(() => dialog.current?.showModal(), []);

  function close(value?: string): void {
    reply.current = value;
    dialog.current?.close();
  }
  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const stops = [...(dialog.current?.querySelectorAll<HTMLElement>('input, .option') ?? [])];
    if (!step) return;
    event.preventDefault();
    stops[stops.indexOf(event.target as HTMLElement) + step]?.focus();
  }
  function onSubmit(event: Event): void {
    event.preventDefault();
    if (shown?.length !== 0) close(shown ? shown[0]?.value : text);
  }
  return (
    <dialog
      ref={dialog}
      class="dialog"
      aria-labelledby="question"
      onClose={() => onReply(reply.current)}
      onKeyDown={onKeyDown}
    >
      <form class="stack" onSubmit={onSubmit}>
        <h2 id="question">{printable(prompt)}</h2>
        {shown ? (
          <input
            class="field"
            aria-label="Filter"
            placeholder="Filter"
            onInput={({ currentTarget }) => setText(currentTarget.value)}
          />
        ) : (
          <input
            class="field"
            type="password"
            aria-labelledby="question"
            autocomplete="off"
            onInput={({ currentTarget }) => setText(currentTarget.value)}
          />
        )}
        <div class="options">
          {shown?.map(({ label, value }) => (
            <button key={value} type="button" class="option" onClick={() => close(value)}>
              {oneLine(label)}
            </button>
          ))}
          {shown?.length === 0 && <p class="muted">None has those words.</p>}
          {!shown && (
            <button type="submit" class="button primary">
              Save
            </button>
          )}
        </div>
        <IconButton name="close" label="Cancel" onClick={() => close()} />
      </form>
    </dialog>
  );
}
