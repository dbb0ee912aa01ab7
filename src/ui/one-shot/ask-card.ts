import type { Card } from '../../core/approval.js';
import { messageOf } from '../../core/failure.js';
import type { Environment } from '../../core/shell.js';
import { Alarm } from '../card/alarm.js';
import { editedTo } from '../card/card-dialog.js';
import { type CardLook, cardRows } from '../card/card-view.js';
import { editText, runEditor } from '../screen/external-editor.js';
import { readKeys } from '../screen/keyboard.js';
import { LiveRegion, sizeOf } from '../screen/live-region.js';
import { errorRows, requestRows } from '../text/event-rows.js';
import { type CardEnding, CardPrompt, type PromptOutcome } from './card-prompt.js';
import type { Terminal } from './terminal.js';

/** A card on the terminal. */
export interface Question {
  fill(card: Card): void;
  /** A card that has lapsed leaves no trace. */
  takeBack(hasLapsed: boolean): void;
}

/** Asks on the terminal, which is as it was again by the time `onEnd` is called. */
export function askCard(
  card: Card,
  { input, output }: Terminal,
  look: CardLook,
  environment: Environment,
  { onEnd, onEditing }: { onEnd(ending: CardEnding): void; onEditing(): void },
): Question {
  const prompt = new CardPrompt(card, look);
  const { dialog } = prompt;
  const region = new LiveRegion(output);
  const alarm = new Alarm((now) => follow(prompt.wake(now)));
  const closed = new AbortController();
  /** Unset while the user's editor has the terminal. */
  let releaseKeys: (() => void) | undefined;

  function follow(outcome: PromptOutcome): void {
    if (dialog.isEditing && dialog.card.rehearsal?.status === 'running') onEditing();
    if (!outcome) draw();
    else if ('outside' in outcome) void editOutside(outcome.outside);
    else end(outcome);
  }

  async function editOutside(text: string): Promise<void> {
    releaseTerminal([]);
    const answer = await editText(text, (path) => runEditor(path, environment, closed.signal)).then(
      editedTo,
      (error) => {
        if (!closed.signal.aborted) region.close(errorRows(messageOf(error), sizeOf(output).width, look.theme));
      },
    );
    if (closed.signal.aborted) return;
    if (answer) end({ answer });
    else takeTerminal();
  }

  function takeTerminal(): void {
    dialog.lookedAway();
    releaseKeys = readKeys(input, output, (key) => follow(prompt.press(key, performance.now())));
    output.on('resize', draw);
    draw();
  }

  function releaseTerminal(settled: string[]): void {
    if (!releaseKeys) return;
    alarm.set(undefined);
    output.off('resize', draw);
    region.close(settled);
    releaseKeys();
    releaseKeys = undefined;
  }

  function draw(): void {
    const { width, height } = sizeOf(output);
    region.draw([], prompt.render(width, height));
    dialog.drawn(performance.now());
    alarm.set(dialog.wakeAt);
  }

  function close({ answer, reply }: CardEnding, hasLapsed = false): void {
    const { width } = sizeOf(output);
    closed.abort();
    releaseTerminal([
      ...(answer?.choice === 'edit' || hasLapsed ? [] : cardRows(dialog.card, width, look, dialog.leftOut)),
      ...(reply ? requestRows(reply, width, look.theme) : []),
    ]);
    input.off('end', nobodyThere).off('error', nobodyThere);
  }

  function end(ending: CardEnding): void {
    close(ending);
    onEnd(ending);
  }

  function nobodyThere(): void {
    end({ answer: { choice: 'unanswered' } });
  }

  input.on('end', nobodyThere).on('error', nobodyThere);
  takeTerminal();
  return {
    fill(filled): void {
      dialog.fill(filled);
      if (releaseKeys) draw();
    },
    takeBack: (hasLapsed) => close({}, hasLapsed),
  };
}
