import type { Answer, Card } from '../../core/approval.js';
import { messageOf } from '../../core/failure.js';
import type { Environment } from '../../core/shell.js';
import { CardDialog, editedTo } from '../card/card-dialog.js';
import { type CardLook, cardRows } from '../card/card-view.js';
import { QuietTimer } from '../card/quiet-timer.js';
import { editText, runEditor } from '../screen/external-editor.js';
import { type Key, readKeys } from '../screen/keyboard.js';
import { LiveRegion, sizeOf } from '../screen/live-region.js';
import { errorRows } from '../text/event-rows.js';
import { CURSOR } from '../text/exact-rows.js';
import type { Terminal } from './terminal.js';

/**
 * Asks on the terminal, which is as it was again by the time `onEnd` is called. Returns the function that takes the
 * question back.
 */
export function askCard(
  card: Card,
  { input, output }: Terminal,
  look: CardLook,
  environment: Environment,
  onEnd: (answer: Answer | 'interrupted') => void,
): () => void {
  const dialog = new CardDialog(card, look);
  const region = new LiveRegion(output);
  const quiet = new QuietTimer(() => {
    dialog.keyboardIsQuiet();
    draw();
  });
  const closed = new AbortController();
  /** Unset while the user's editor has the terminal. */
  let releaseKeys: (() => void) | undefined;

  // There is no request line here, so what the card does not take is dropped.
  function press(key: Key): void {
    const gaveUp = key.name === 'ctrl+d' && !dialog.isEditing;
    if (key.name === 'ctrl+c' || gaveUp) {
      end(gaveUp ? { choice: 'decline' } : 'interrupted');
      return;
    }
    const outcome = dialog.press(key, false);
    if (outcome.to === 'outside') void editOutside(outcome.text);
    else if (outcome.to === 'card' && outcome.answer) end(outcome.answer);
    else {
      quiet.restart();
      draw();
    }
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
    if (answer) end(answer);
    else takeTerminal();
  }

  function takeTerminal(): void {
    releaseKeys = readKeys(input, output, press);
    output.on('resize', draw);
    draw();
    quiet.restart();
  }

  function releaseTerminal(settled: string[]): void {
    if (!releaseKeys) return;
    quiet.cancel();
    output.off('resize', draw);
    region.close(settled);
    releaseKeys();
    releaseKeys = undefined;
  }

  function draw(): void {
    const { width, height } = sizeOf(output);
    const rows = dialog.render(width, height - 1, false);
    const needsPrompt = dialog.hasKeys(false) && !rows.some((row) => row.includes(CURSOR));
    region.draw([], needsPrompt ? [...rows, ` ${look.theme.cyan('›')} ${CURSOR}`] : rows);
  }

  function close(keepCard: boolean): void {
    closed.abort();
    releaseTerminal(keepCard ? cardRows(card, sizeOf(output).width, look, dialog.leftOut) : []);
    input.off('end', nobodyThere).off('error', nobodyThere);
  }

  function end(answer: Answer | 'interrupted'): void {
    close(answer === 'interrupted' || answer.choice !== 'edit');
    onEnd(answer);
  }

  function nobodyThere(): void {
    end({ choice: 'unanswered' });
  }

  input.on('end', nobodyThere).on('error', nobodyThere);
  takeTerminal();
  return () => close(true);
}
