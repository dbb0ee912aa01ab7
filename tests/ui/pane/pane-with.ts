import { Pane } from '../../../src/ui/pane/pane.js';
import { CURSOR } from '../../../src/ui/text/exact-rows.js';
import { commandCard, handClock, look, recordingSession } from '../samples.js';

export const REQUEST = { type: 'request', text: 'why' };
export const RUNNING = { type: 'waiting', callId: 'c1', wait: 'running' };
export const PROPOSAL = { type: 'proposal', card: commandCard('ls') };

export function paneWith(events = [], commands = [], moreOfHost = {}, ownLook = look) {
  const session = recordingSession(undefined, commands, moreOfHost.completePath);
  const quit = () => session.calls.push(['quit']);
  const host = { screen: { columns: 80, rows: 24 }, redraw() {}, repaint() {}, quit, ...moreOfHost };
  const pane = new Pane(session, ownLook, host);
  session.subscribe(({ event }) => pane.apply(event));
  const clock = handClock({ wakeAt: () => pane.view.dialog?.wakeAt, wake: (now) => pane.wake(now) });
  const screen = (width = 80, height = 24) => {
    pane.view.transcript.rewind();
    const rows = [...pane.view.transcript.takeUnprinted(width), ...pane.liveRows(width, height)];
    pane.view.dialog?.drawn(clock.now);
    return rows.join('\n').replace(CURSOR, '');
  };
  const apply = (...more) => {
    for (const event of more) pane.apply(event);
    return screen();
  };
  const press = (...steps) => {
    clock.play(steps, (key, now) => pane.press(key, now));
    return session.calls;
  };
  apply(...events);
  clock.pass(300);
  return { pane, session, screen, apply, press };
}
