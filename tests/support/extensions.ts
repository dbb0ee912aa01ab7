import { converse } from './conversation.js';

/** As `converse`. `call` has the model call a tool, and resolves to the result. */
export async function converseExtended(options = {}) {
  const talk = await converse([], options);
  const { conversation, ollama, of } = talk;
  async function call(name, args, request = 'go') {
    ollama.script.splice(
      0,
      Infinity,
      [{ tool_calls: [{ function: { name, arguments: args } }] }],
      [{ content: 'Done.' }],
    );
    await conversation.send(request);
    return of('tool_result').at(-1);
  }
  const notices = () => of('notice').map(({ message }) => message);
  const offered = () => ollama.requests.at(-1).tools.map((tool) => tool.function.name);
  return { ...talk, call, notices, offered };
}
