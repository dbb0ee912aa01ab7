// Rehearses for the test that started it, which may have given it another user.
import { rehearseWith } from '../../src/sandbox/rehearse.js';

process.on('message', async ({ command, facts, options }) => {
  process.send(await rehearseWith(command, facts, new AbortController().signal, options));
});
