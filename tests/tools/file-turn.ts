import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { converse } from '../support/conversation.js';
import { calls, says } from '../support/scripted-ollama.js';

const tools = 'read_file,list_files,search_files,edit_file,write_file';

/** One turn with one call. `prepare` gets the home folder first, and so does an answer that is a function. */
export async function fileTurn(name, args, { answers = ['approve'], flags, prepare, ...options } = {}) {
  const withHome = (answer) => (typeof answer === 'function' ? () => answer(talk.home, talk) : answer);
  const reply = () => calls(name, typeof args === 'function' ? args() : args);
  const talk = await converse([reply, says('Done.')], {
    answers: answers.map(withHome),
    flags: { tools, ...flags },
    ...options,
  });
  await prepare?.(talk.home, talk);
  await talk.conversation.send('go');
  const text = (path) => readFileSync(join(talk.home, path), 'utf8');
  return { ...talk, text, result: talk.of('tool_result')[0] };
}

export function goRemote(_, { conversation }) {
  return conversation.inTurn(async ({ shell }) => {
    const place = await shell.place();
    shell.place = async () => ({ ...place, remote: true });
  });
}
