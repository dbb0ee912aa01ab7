// Runs a surface on a real terminal. Events come from the test over a socket, and what the surface does goes back.
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { attachPrinter } from '../../../src/ui/one-shot/print-turn.js';
import { openTerminal } from '../../../src/ui/one-shot/terminal.js';
import { runPane } from '../../../src/ui/pane/run-pane.js';
import { recordingSession } from '../samples.js';

const [socketPath, surface] = process.argv.slice(2);
const { env: environment, stdout, stderr } = process;
const socket = connect(socketPath);
const report = (call) => socket.write(`${JSON.stringify(call)}\n`);
const commands = [
  {
    name: 'edit',
    argumentHint: 'FILE',
    summary: 'Edit a file',
    run: (path, ui) => ui.editFile(path).then(() => ({ text: 'saved' })),
  },
];
const session = Object.assign(recordingSession(report, commands), { showIntent: () => report(['showIntent']) });
const leaving = new AbortController();

createInterface({ input: socket }).on('line', (line) => {
  const event = JSON.parse(line);
  if (event === 'timers') report(['timers', process.getActiveResourcesInfo().filter((kind) => kind === 'Timeout')]);
  else if (event === 'leave') leaving.abort();
  else {
    if (event.type === 'status') session.conversation.status = event.status;
    session.emit(event);
  }
});

if (surface === 'pane') {
  await runPane({ session, environment, signal: leaving.signal, theme: environment.THEME });
} else {
  const terminal = openTerminal();
  const detach = attachPrinter(session, { json: false, stdout, stderr, terminal, environment });
  await new Promise((resolve) => leaving.signal.addEventListener('abort', resolve));
  detach();
  terminal.close();
}
socket.end();
