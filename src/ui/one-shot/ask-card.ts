import type { Answer, Card } from '../../core/approval.js';
import { CardDialog } from '../card/card-dialog.js';
import { type CardLook, cardRows } from '../card/card-view.js';
import { QuietTimer } from '../card/quiet-timer.js';
import { readKeys } from '../screen/keyboard.js';
import { LiveRegion, sizeOf } from '../screen/live-region.js';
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
  onEnd: (answer: Answer | 'interrupted') => void,
): () => void {
  const dialog = new CardDialog(card, look);
  const region = new LiveRegion(output);
  const quiet = new QuietTimer(() => {
    dialog.keyboardIsQuiet();
    draw();
  });
  // There is no editor here, so what the card does not take is dropped.
  const releaseKeys = readKeys(input, output, (key) => {
    if (key.name === 'ctrl+c') return end('interrupted');
    if (key.name === 'ctrl+d' && !dialog.isEditing) return end({ choice: 'decline' });
    const outcome = dialog.press(key, false);
    if (outcome.to === 'card' && outcome.answer) return end(outcome.answer);
    quiet.restart();
    draw();
  });

  function draw(): void {
    const { width, height } = sizeOf(output);
    const rows = dialog.render(width, height - 1, false);
    const needsPrompt = dialog.hasKeys(false) && !rows.some((row) => row.includes(CURSOR));
    region.draw([], needsPrompt ? [...rows, ` ${look.theme.cyan('›')} ${CURSOR}`] : rows);
  }

  function close(keepCard: boolean): void {
    quiet.cancel();
    output.off('resize', draw);
    region.close(keepCard ? cardRows(card, sizeOf(output).width, look) : []);
    releaseKeys();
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
  output.on('resize', draw);
  draw();
  quiet.restart();
  return () => close(true);
}
