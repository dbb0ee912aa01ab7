import { checkReply } from '../../../src/features/claims/check.js';

/**
 * What the user is told of a reply. Each step is a command and its output; `!` before the command marks one that
 * changes something, and `?` one that failed.
 */
export function markOn({ request, steps = [], reply, seen = '' }) {
  const deeds = steps.map(([line, output = '']) => ({
    command: line.replace(/^[!?]/, ''),
    output: `${output || '[no output]'}\n[exit code ${line.startsWith('?') ? 1 : 0}, finished in 12 ms]`,
    hasWorked: !line.startsWith('?'),
    mayHaveChanged: line.startsWith('!'),
  }));
  const history = [
    { message: { role: 'user', content: `${seen && `<terminal>\n${seen}\n</terminal>`}\n\n${request}` }, request },
    ...deeds.flatMap(({ command, output }, id) => [
      { message: { role: 'assistant', content: '', calls: [{ id, name: 'run_command', args: { command } }] } },
      { message: { role: 'tool', callId: id, content: output } },
    ]),
  ];
  return checkReply({ text: reply, isAnswer: true }, { request, deeds }, history)?.forUser;
}
