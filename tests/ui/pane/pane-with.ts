import { Pane } from '../../../src/ui/pane/pane.js';
import { CURSOR } from '../../../src/ui/text/exact-rows.js';
import { commandCard, keysOf, look, recordingCopilot } from '../samples.js';

export const REQUEST = { type: 'request', text: 'why' };
export const RUNNING = { type: 'waiting', callId: 'c1', wait: 'running' };
export const PROPOSAL = { type: 'proposal', card: commandCard('ls') };

export function paneWith(events = [], commands = [], moreOfHost = {}) {
  const copilot = recordingCopilot();
  const quit = () => copilot.calls.push(['quit']);
  const host = { screen: { columns: 80, rows: 24 }, redraw() {}, repaint() {}, quit, ...moreOfHost };
  const pane = new Pane(copilot, commands, look, host);
  const screen = (width = 80, height = 24) => {
    pane.view.transcript.rewind();
    const rows = [...pane.view.transcript.takeUnprinted(width), ...pane.liveRows(width, height)];
    return rows.join('\n').replace(CURSOR, '');
  };
  const apply = (...more) => {
    for (const event of more) pane.apply(event);
    return screen();
  };
  const press = (...chunks) => {
    for (const key of keysOf(...chunks)) pane.press(key);
    return copilot.calls;
  };
  apply(...events);
  pane.view.dialog?.keyboardIsQuiet();
  return { pane, copilot, screen, apply, press };
}
