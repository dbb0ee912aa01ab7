import '../../tools/built-in.js';
import { onTestFinished } from 'vitest';
import { loadSettings } from '../../src/config/settings.js';
import { registeredTools, removeTool } from '../../src/registry/registry.js';
import { extensionCommands } from '../../src/session/extensions/commands.js';
import { loadExtensions } from '../../src/session/extensions/extensions.js';
import { converse } from './conversation.js';

/**
 * As `converse`, with the extensions of its home loaded. `slash` runs a /command and resolves to its text, and `call`
 * has the model call a tool and resolves to the result.
 */
export async function converseExtended(options = {}) {
  const talk = await converse([], options);
  const { conversation, environment, home, ollama, of } = talk;
  const settings = loadSettings(environment);
  const extensions = await loadExtensions({ environment, settings, cwd: home }, options.flags);
  onTestFinished(async () => {
    await extensions.close();
    for (const { name, file, mcp } of registeredTools()) if (file || mcp) removeTool(name);
  });
  extensions.attach(conversation);

  const shell = await conversation.inTurn(async (scope) => scope.shell);
  const commands = extensionCommands({ conversation, shell, settings, environment, extensions });
  async function slash(line) {
    const [, name, argument] = /^\/(\w+) ?(.*)$/.exec(line);
    const command = commands.find((candidate) => candidate.name === name);
    return (await command.run(argument, { signal: new AbortController().signal })).text;
  }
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
  return { ...talk, extensions, commands, slash, call, notices, offered };
}
