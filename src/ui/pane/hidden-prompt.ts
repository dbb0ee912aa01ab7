import { clip, paragraph } from '../../text/columns.js';
import type { Key } from '../screen/keyboard.js';
import { CURSOR } from '../text/exact-rows.js';
import type { Theme } from '../text/theme.js';

const ENDS = ['enter', 'ctrl+j'];
const CANCELS = ['escape', 'ctrl+c', 'ctrl+d'];

/** Reads a secret in place of the editor. Not even its length is shown. */
export class HiddenPrompt {
  private readonly prompt: string;
  private readonly onEnd: (secret: string | undefined) => void;
  private secret = '';

  constructor(prompt: string, onEnd: (secret: string | undefined) => void) {
    this.prompt = prompt;
    this.onEnd = onEnd;
  }

  press({ name, text }: Key): void {
    if (ENDS.includes(name)) this.onEnd(this.secret.trim() || undefined);
    else if (CANCELS.includes(name)) this.cancel();
    else if (name === 'ctrl+u') this.secret = '';
    else if (name === 'backspace') this.secret = this.secret.replace(/.$/su, '');
    else this.secret += text;
  }

  cancel(): void {
    this.onEnd(undefined);
  }

  render(width: number, theme: Theme): string[] {
    const advice = this.secret ? 'hidden · enter ends' : 'hidden · esc cancels';
    return [
      theme.dim('─'.repeat(width)),
      ...paragraph(this.prompt, width, ' ', theme.bold),
      `${theme.cyan.bold(' › ')}${CURSOR}${theme.dim(clip(advice, width - 3))}`,
    ];
  }
}
