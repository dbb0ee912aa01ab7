import { asksForEditor } from '../screen/keyboard.js';

/** What decides the meaning of a key. */
export interface KeyContext {
  editorHasText: boolean;
  completing: boolean;
  card: 'none' | 'open' | 'editing';
  turn: 'none' | 'model' | 'command';
  /** A failed command's hint is on the screen. */
  hinting: boolean;
  /** The name of the key before this one. */
  previous: string;
  /** The key before this one was a Ctrl-C that offered to quit. */
  quitOffered: boolean;
}

export type KeyAction =
  | 'quit'
  | 'offer_quit'
  | 'clear_editor'
  | 'stop'
  | 'interrupt'
  | 'hand_over'
  | 'take_hint'
  | 'edit_outside'
  | 'search_typed'
  | 'dictate'
  | 'cycle_mode'
  | 'toggle_thinking'
  | 'repaint'
  /** The card takes it, or passes it on to the editor. */
  | 'card'
  | 'editor';

export const ANYWHERE = new Map<string, KeyAction>([
  ['shift+tab', 'cycle_mode'],
  ['ctrl+t', 'toggle_thinking'],
  ['ctrl+l', 'repaint'],
]);

export function routeKey(name: string, context: KeyContext): KeyAction[] {
  const { editorHasText, completing, card, turn, hinting, previous } = context;
  const anywhere = ANYWHERE.get(name);
  if (anywhere) return [anywhere];
  if (name === 'ctrl+c') return routeControlC(context);
  if (name === 'ctrl+d' && !editorHasText && card !== 'editing') return ['quit'];
  if (name === 'ctrl+o' && turn === 'command') return ['hand_over'];
  if (name === 'ctrl+o' && hinting) return ['take_hint'];
  if (name === 'ctrl+r' && card !== 'editing') return ['search_typed'];
  if (name === 'ctrl+s' && card !== 'editing') return ['dictate'];
  if (card !== 'editing' && asksForEditor(name, previous)) return ['edit_outside'];
  if (card !== 'none') return completing && (name === 'tab' || name === 'escape') ? ['editor'] : ['card'];
  return name === 'escape' && turn !== 'none' ? ['stop', 'editor'] : ['editor'];
}

function routeControlC({ editorHasText, card, turn, quitOffered }: KeyContext): KeyAction[] {
  if (quitOffered) return ['quit'];
  // A stubborn command gets several, and those must not close the pane.
  if (turn === 'command') return ['interrupt'];
  if (editorHasText) return ['clear_editor', 'offer_quit'];
  return turn === 'none' && card === 'none' ? ['offer_quit'] : ['stop', 'offer_quit'];
}
