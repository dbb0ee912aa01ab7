import { isDeepStrictEqual } from 'node:util';
import { describe, expect, test } from 'vitest';
import { converse } from '../support/conversation.js';
import { writeFiles } from '../support/home.js';
import { calls, proposes, says } from '../support/scripted-ollama.js';

/** What each request changes of the one before it: '' when it only grows at its end. */
function rewrites(requests) {
  const startsWith = (later = [], earlier = []) => isDeepStrictEqual(later.slice(0, earlier.length), earlier);
  return requests.slice(1).map(({ messages, tools, ...rest }, index) => {
    const { messages: earlier, tools: earlierTools, ...earlierRest } = requests[index];
    const [system, earlierSystem] = [messages[0].content, earlier[0].content];
    if (!isDeepStrictEqual(rest, earlierRest)) return 'options';
    if (!startsWith(messages.slice(1), earlier.slice(1))) return system === earlierSystem ? 'history' : 'all';
    if (!startsWith(tools, earlierTools)) return 'all';
    if (system === earlierSystem) return tools?.length === earlierTools?.length ? '' : 'added tools';
    // Without tool support the tools are listed in the system prompt.
    return system.startsWith(earlierSystem.slice(0, earlierSystem.indexOf(']</tools>'))) ? 'added tools' : 'all';
  });
}

describe.each([
  ['with tool calls', ['completion', 'tools', 'thinking']],
  ['with calls as text', ['completion', 'thinking']],
])('%s, each request extends the one before', (_, capabilities) => {
  const options = (contextLength = 8192) => ({
    flags: { yes: true },
    models: [{ name: 'small:1b', capabilities, contextLength }],
    files: { 'AGENTS.md': 'Use pnpm.', '.config/panemate/config.toml': 'ollama.think = true' },
  });

  test('through thinking, failures, corrections and later turns', async () => {
    const replies = [
      [{ thinking: 'Let me look.' }, ...proposes('seq 5000')],
      proposes('cat absent'),
      calls('no_such_tool', {}),
      [{ thinking: 'That will do.' }, ...says('Done.')],
      calls('read_file', { path: 'output:1', start_line: 4990 }),
      says('Done again.'),
    ];
    const { conversation, ollama } = await converse(replies, options());
    await conversation.send('go');
    await conversation.send('go on');
    expect(rewrites(ollama.requests)).toEqual(['', '', '', '', '']);
    expect(JSON.stringify(ollama.requests.at(-1).messages)).toContain('Let me look.');
  });

  test('through notes that change', async () => {
    const { conversation, ollama, home } = await converse([says('One.'), says('Two.'), says('Three.')], options());
    await conversation.send('first');
    writeFiles(home, { 'AGENTS.md': 'Use yarn.', 'PANEMATE.md': 'Be brief.' });
    await conversation.send('second');
    await conversation.send('third');
    expect(rewrites(ollama.requests)).toEqual(['', '']);
    expect(JSON.stringify(ollama.requests[2].messages)).toMatch(/pnpm.*yarn.*brief/);
  });

  test('but for added tools, which go after the others', async () => {
    const replies = [calls('request_tools', { group: 'files' }), calls('list_files', {}), says('One.'), says('Two.')];
    const { conversation, ollama } = await converse(replies, options());
    await conversation.send('first');
    await conversation.send('second');
    expect(rewrites(ollama.requests)).toEqual(['added tools', '', '']);
  });

  test('but for compaction, which is rare and keeps the system prompt and tools', async () => {
    const turns = 40;
    const replies = Array.from({ length: turns }, (_, turn) =>
      says(`Answer ${turn}. ${'It takes some words. '.repeat(30)}`),
    );
    const { conversation, ollama, of } = await converse(replies, options(4096));
    for (let turn = 0; turn < turns; turn++) await conversation.send(`question ${turn}`);
    const compactions = of('notice').filter(({ message }) => /Compacted/.test(message));
    expect(rewrites(ollama.requests).filter(Boolean)).toEqual(compactions.map(() => 'history'));
    expect(compactions.length).toBeGreaterThan(0);
    expect(compactions.length).toBeLessThan(turns / 5);
  });
});
