import type { TUI } from '@earendil-works/pi-tui';
import { Editor } from '@earendil-works/pi-tui/dist/components/editor.js';
import type { CommandOutline } from '../../core/session.js';
import { printable } from '../../privacy/control-characters.js';
import { clip } from '../../text/columns.js';
import type { Key } from '../screen/keyboard.js';
import type { Screen } from '../screen/live-region.js';
import { CURSOR } from '../text/exact-rows.js';
import type { Theme } from '../text/theme.js';
import { COMMAND_NAME, type Complete, completion } from './completion.js';

export interface RequestEditorOptions {
  commands: CommandOutline[];
  complete: Complete;
  /** What was typed before this pane opened. It is asked for when it is first needed. */
  earlier(): string[];
  screen: Screen;
  theme: Theme;
  onSubmit(text: string): void;
  /** Completions arrive after the key that asked for them. */
  onChange(): void;
}

const PROMPT_WIDTH = 3;
const TAB = '\t';
const ESCAPE = '\x1b';
/** Given to the library as the colour of its borders, to tell them from the user's text. */
const BORDER = '\x01';
// biome-ignore lint/suspicious/noControlCharactersInRegex: the library paints its own cursor, in reverse video
const PAINTED_CURSOR = /\x1b\[7m(.*?)\x1b\[0m/;

/** The line where requests are typed: pi-tui's editor, with a prompt in place of its box, and the real cursor. */
export class RequestEditor {
  private readonly editor: Editor;
  private readonly theme: Theme;
  /** The last key moved through the list of completions. */
  private choosing = false;
  private readonly earlier: () => string[];
  /** The oldest first. The library, which can only be given newer ones, gets them once the earlier ones are in. */
  private typed: string[] = [];
  private hasEarlier = false;

  constructor({ commands, complete, earlier, screen, theme, onSubmit, onChange }: RequestEditorOptions) {
    // The editor wants only these two from its host. The library's own host would lay out the whole transcript for
    // every frame.
    const host = { terminal: screen, requestRender: onChange } as unknown as TUI;
    const { cyan, dim } = theme;
    const selectList = { selectedPrefix: cyan, selectedText: cyan, description: dim, scrollInfo: dim, noMatch: dim };
    this.theme = theme;
    this.earlier = earlier;
    this.editor = new Editor(host, { borderColor: (border) => BORDER + border, selectList });
    this.editor.setAutocompleteProvider(completion(commands, complete));
    this.editor.onSubmit = onSubmit;
  }

  get hasText(): boolean {
    return this.editor.getText() !== '';
  }

  /** With long pastes spelled out. */
  get text(): string {
    return this.editor.getExpandedText();
  }

  set text(text: string) {
    this.editor.setText(printable(text));
  }

  get isCompleting(): boolean {
    return this.editor.isShowingAutocomplete();
  }

  press({ name, bytes, text }: Key): void {
    const chosen = this.choosing;
    if (name === 'up') this.loadEarlier();
    this.choosing = this.isCompleting && (name === 'up' || name === 'down');
    if (name === 'enter' && this.isCompleting && !COMMAND_NAME.test(this.editor.getText())) {
      // The library would put in the first item, which the user may never have looked at.
      for (const key of chosen ? [TAB] : [ESCAPE, bytes]) this.editor.handleInput(key);
    } else if (name === 'paste') this.editor.handleInput(`\x1b[200~${printable(text)}\x1b[201~`);
    else if (text) this.editor.handleInput(printable(text));
    else if (name) this.editor.handleInput(bytes);
  }

  insert(text: string): void {
    this.editor.insertTextAtCursor(text);
  }

  /** With a space towards any word beside the cursor. */
  insertWords(words: string): void {
    const { line, col } = this.editor.getCursor();
    const text = this.editor.getLines()[line] ?? '';
    const before = /[^\s"'(]/.test(text.charAt(col - 1)) ? ' ' : '';
    const after = /[\p{L}\p{N}@]/u.test(text.charAt(col)) ? ' ' : '';
    this.insert(before + printable(words) + after);
  }

  remember(request: string): void {
    this.typed.push(request);
    if (this.hasEarlier) this.editor.addToHistory(printable(request));
  }

  /** All that was typed, each text once, and the latest first. */
  recall(): string[] {
    this.loadEarlier();
    return [...new Set(this.typed.toReversed())];
  }

  private loadEarlier(): void {
    if (this.hasEarlier) return;
    this.hasEarlier = true;
    this.typed = [...this.earlier(), ...this.typed];
    for (const text of this.typed) this.editor.addToHistory(printable(text));
  }

  /** `held` is what an open card may yet take as its answer. It stands in an empty line as if it were the text. */
  render(width: number, focused: boolean, placeholder: string, held = ''): string[] {
    const { theme } = this;
    const [top = '', ...rest] = this.editor.render(width - PROMPT_WIDTH);
    const bottom = rest.findIndex((row) => row.startsWith(BORDER));
    const outOfSight = `${top} ${rest[bottom]}`.match(/[↑↓] \d+ more/g)?.join(' ');
    const rule = clip(outOfSight ? `── ${outOfSight} ` : '', width).padEnd(width, '─');
    const prompt = (focused ? theme.cyan.bold : theme.dim)(' › ');
    const indent = ' '.repeat(PROMPT_WIDTH);
    const typed = rest
      .slice(0, bottom)
      .map((row) => row.replace(PAINTED_CURSOR, focused ? `${CURSOR}$1` : '$1').trimEnd());
    if (!this.hasText) typed[0] += held ? held + CURSOR : theme.dim(clip(placeholder, width - PROMPT_WIDTH));
    return [
      theme.dim(rule),
      ...typed.map((row, index) => (index === 0 ? prompt : indent) + row),
      ...rest.slice(bottom + 1).map((row) => ` ${row.trimEnd()}`),
    ];
  }
}
