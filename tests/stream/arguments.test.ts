import { expect, test } from 'vitest';
import { call, parse, parseBothWays, run } from './replies.js';

const raw = String.raw;
const hermes = (text) => `<tool_call>{"name": "run_command", "arguments": {"command": "${text}"}}</tool_call>`;

const UNESCAPED = [
  'echo "a" "b" > "c d"',
  'echo ""',
  '"$EDITOR" notes',
  'cd "$(dirname "$f")" && ls',
  `awk -F"," '{print $1 ", " $2}' f`,
  `awk '{print "x"}' f`,
  'cut -d"," -f1 f',
  `curl -d '{"a": "b", "c": {"d": "e"}}' localhost`,
  `echo '{"name": "x"}' > p.json`,
  `jq '.["a"], .b | {"k": .}' f`,
  `python3 -c "print({'a': 1}, [2])"`,
  `python3 -c 'print("a", "b")'`,
  'git commit -m "fix: a, b" -m "it\'s done"',
  'echo "${a[@]}" "${b}"',
  '[ "$a" = "b" ] && echo "}"',
  'find . -name "*.c" -exec grep -l "x" {} +',
  'sed -i "s/a/b/" f; echo "ok", done',
  raw`grep -E "\d+\.\w" f`,
  raw`grep '\bword\b\s' f`,
  raw`grep -w '\bword\b' f`,
  raw`sed 's/\/usr\/\(bin\)/x/' f`,
  raw`ls My\ Files \$HOME \uname`,
  raw`echo it\'s`,
  'cat <<EOF\n"a": "b",\n}\nEOF',
];

test.each(
  UNESCAPED.flatMap((command) =>
    [hermes(command), hermes(command).slice(11, -12), `[run_command(command="${command}")]`].map((reply) => [
      reply,
      command,
    ]),
  ),
)('%j keeps the bytes of its command', (reply, command) => {
  expect(parseBothWays(reply)).toMatchObject({ calls: [run(command)], text: '' });
});

test.each([
  [hermes('echo "hi"", "reason": "say "hi"'), run('echo "hi"', { reason: 'say "hi"' })],
  [`{'name': 'run_command', 'arguments': {'command': 'grep 'a b' f'}}`, run("grep 'a b' f")],
  [`[web_search(query='what's new in zsh')]`, call('web_search', { query: "what's new in zsh" })],
  [
    '<tool_call>{"name": "web_search", "arguments": {"query": "3.5" disk"}}</tool_call>',
    call('web_search', { query: '3.5" disk' }),
  ],
  [raw`[run_command(command=r"grep '\n\t' f")]`, run(raw`grep '\n\t' f`)],
  [raw`{"name": "run_command", "arguments": "{\"command\": \"grep \\\"a\\.b\\\" f\"}"}`, run(raw`grep "a\.b" f`)],
  ['<tool_call>{"name": "run_command", "arguments": "{"command": "ls -a"}"}</tool_call>', run('ls -a')],
  ['<tool_call>{"name": "run_command", "arguments": {"command": "ls -a"</tool_call>', run('ls -a')],
  ['<tool_call>{"name": "run_command", "arguments": {"command": "ls -a"}', run('ls -a')],
  ['<function=run_command><parameter=command>\n\n  ls \n\n</parameter></function>', run('\n  ls \n')],
  [
    "<function=run_command><parameter=command>grep '</parameter>' f</parameter></function>",
    run("grep '</parameter>' f"),
  ],
  ["<function=run_command><parameter=command>echo '</function>'\n</function>", run("echo '</function>'")],
  [
    '<function=run_command>\n<parameter=command>\nls\n<parameter=reason>\nlook\n</function>',
    run('ls', { reason: 'look' }),
  ],
  [
    '<tool_call>run_command<arg_key>command</arg_key><arg_value>ls<arg_key>reason</arg_key><arg_value>look</arg_value></tool_call>',
    run('ls', { reason: 'look' }),
  ],
  ['Action: run_command\nAction Input: "$EDITOR" "a b"', run('"$EDITOR" "a b"')],
  ['Action: run_command\nAction Input: command -v ls', run('command -v ls')],
  ['[read_file("a.md", 3, end_line=9)]', call('read_file', { path: 'a.md', start_line: 3, end_line: 9 })],
  ['<tool_call>{"name": "list_files"}</tool_call>', call('list_files', {})],
  ['[list_files()]', call('list_files', {})],
  ['<function=list_files>\n</function>', call('list_files', {})],
  ['<tool_call>list_files</tool_call>', call('list_files', {})],
  ['<|tool_call>call:list_files{}<tool_call|>', call('list_files', {})],
  ['{"name": "write_file", "path": "a", "content": ""}', call('write_file', { path: 'a', content: '' })],
  [
    '<tool_call>{"name": "create_file", "arguments": {"filename": "a", "text": "b"}}</tool_call>',
    call('write_file', { path: 'a', content: 'b' }),
  ],
  [
    '<tool_call>{"name": "list_directory", "arguments": {"directory": "src"}}</tool_call>',
    call('list_files', { path: 'src' }),
  ],
  ['<tool_call>{"name": "grep", "arguments": {"query": "x"}}</tool_call>', call('search_files', { pattern: 'x' })],
  [
    '<tool_call>{"name": "web_fetch", "arguments": {"link": "http://a"}}</tool_call>',
    call('web_read', { url: 'http://a' }),
  ],
  ['remember(fact="Uses zsh")', call('remember', { fact: 'Uses zsh' })],
  [
    '<function=git-hub__create_issue><parameter=title>1.10</parameter><parameter=labels>["a"]</parameter><parameter=draft>True</parameter></function>',
    call('git-hub__create_issue', { title: '1.10', labels: ['a'], draft: true }),
  ],
  [
    '{"name": "git-hub.create_issue", "arguments": {"description": "d", "name": "bash", "title": "t"}}',
    call('git-hub__create_issue', { description: 'd', name: 'bash', title: 't' }),
  ],
])('%j is read', (reply, expected) => {
  expect(parseBothWays(reply)).toEqual({ calls: [expected], text: '', thinking: '', problems: [] });
});

const EDIT_TEXTS = [
  '  indented\n\ttabbed  \n',
  '\n\nblank lines\n\n',
  'a\r\nb\r',
  '',
  'null',
  '007',
  '{"json": [1, 2]}',
  `it's "odd \\n \\ \\b`,
  'one " quote", "path": "x',
  '\f\b',
  '<div>\n<path>a</path>\n</div>',
  '```sh\nls\n```',
  '<think>a</think></tool_call>',
  '\n</function>\n<tool_call>\n',
];
const EDIT_FORMATS = {
  json: (args) => `<tool_call>${JSON.stringify({ name: 'edit_file', arguments: args })}</tool_call>`,
  bare: (args) => JSON.stringify({ arguments: args, name: 'edit_file' }, null, 2),
  python: (args) => `[edit_file(${Object.entries(args).map(([key, text]) => `${key}=${JSON.stringify(text)}`)})]`,
  gemma: (args) =>
    `<|tool_call>call:edit_file{${Object.entries(args).map(([key, text]) => `${key}:<|"|>${text}<|"|>`)}}<tool_call|>`,
  xml: (args) =>
    `<function=edit_file>\n${Object.entries(args)
      .map(([key, text]) => `<parameter=${key}>\n${text}\n</parameter>\n`)
      .join('')}</function>`,
};

test.each(Object.keys(EDIT_FORMATS).flatMap((format) => EDIT_TEXTS.map((text) => [format, text])))(
  'an edit as %s keeps %j byte for byte',
  (format, text) => {
    const args = { path: 'a', old_text: text, new_text: `${text}${text}` };
    expect(parseBothWays(EDIT_FORMATS[format](args))).toMatchObject({ calls: [call('edit_file', args)], text: '' });
  },
);

test.each([
  ['RunCommand', { Command: 'ls', timeout: 5 }, run('ls')],
  [' run-command ', 'ls', run('ls')],
  ['default_api:run_command', { arguments: { command: 'ls' } }, run('ls')],
  ['run_command', { command: ['ls', '-a'], reason: null }, run('ls -a')],
  ['run_command', { command: true }, run('true')],
  ['run_command', "{'command': 'ls',}", run('ls')],
  ['run_command', '```json\n{"command": "ls"}\n```', run('ls')],
  ['run_command', '"ls -a"', run('ls -a')],
  ['run_command', { type: 'object', properties: { command: 'ls' } }, run('ls')],
  ['read_file', { filePath: 7, start_line: '2.0', end_line: 'None' }, call('read_file', { path: '7', start_line: 2 })],
])('the native call %j with %j is mended', (name, args, expected) => {
  expect(parse([{ calls: [{ name, args }] }]).calls).toEqual([expected]);
});

test.each([
  ['run_commands', { command: 'ls' }, 'unknown_tool', 'use one of run_command, read_file'],
  ['constructor', {}, 'unknown_tool', '"constructor"'],
  [undefined, {}, 'unknown_tool', 'names no tool'],
  ['run_command', { command: '  ' }, 'bad_arguments', '"command" is missing'],
  ['run_command', { command: 'rm -r .', cwd: 'build' }, 'bad_arguments', 'no argument "cwd"'],
  ['write_file', { path: 'a', content: 'b', append: true }, 'bad_arguments', 'no argument "append"'],
  ['run_command', { command: ['rm', 'a b'] }, 'bad_arguments', 'must be string'],
  ['run_command', '{"command": "rm -rf /tmp/bu', 'bad_arguments', 'could not be read'],
  ['run_command', '{comm', 'bad_arguments', 'could not be read'],
  ['read_file', { path: 'a', start_line: 'top' }, 'bad_arguments', 'must be integer'],
])('the native call %j with %j gets a correction', (name, args, kind, words) => {
  const { calls, problems } = parse([{ calls: [{ name, args }] }]);
  expect({ calls, problems }).toMatchObject({
    calls: [],
    problems: [{ kind, message: expect.stringContaining(words) }],
  });
});

test.each([
  '<tool_call>{"name": "run_command", "arguments": {"command": "rm -rf /tmp/a}}</tool_call>',
  '<tool_call>{"name": "run_command", "arguments": {"command": "rm a", "command": "rm b"}}</tool_call>',
  '<tool_call>{"name": "run_command", "arguments": {"command": "rm -r " + dir}}</tool_call>',
  '[run_command(command="rm -r " + folder)]',
  '<|python_tag|>run_command(command=f"rm -r {folder}")',
  '<function=run_command>\n<parameter=command>\nrm -rf /tmp/a',
  '<tool_call>run_command<arg_key>command</arg_key><arg_value>rm -rf /tmp/a',
  '<run_command>rm -rf /tmp/a',
  '```json\n{"name": "run_command", "arguments": {"command": "rm -rf /tmp/a\n```',
])('%j is neither guessed at nor shown', (reply) => {
  const { calls, text, problems } = parseBothWays(reply);
  expect({ calls, text }).toEqual({ calls: [], text: '' });
  expect(problems).toHaveLength(1);
});

const escapedWhole = (text) => JSON.stringify(text).slice(1, -1);
const COMMANDS = [
  'ls -la',
  'echo "a b" | tr -d \'}\'',
  raw`printf '%s\n' a\ b \\`,
  'cat <<E\n\t"x",\nE',
  'echo `date` é',
];

test.each(
  COMMANDS.flatMap((command) => {
    const args = { command };
    const whole = { name: 'run_command', arguments: args };
    const ticked = `\`${command.replace(/[\\`]/g, '\\$&')}\``;
    return [
      escapedWhole(JSON.stringify(whole)),
      escapedWhole(`<tool_call>\n${JSON.stringify(whole, null, 2)}\n</tool_call>`),
      `<tool_call>${JSON.stringify(JSON.stringify(whole))}</tool_call>`,
      `<tool_call>{"name": "run_command", "arguments": ${escapedWhole(JSON.stringify(args))}}</tool_call>`,
      `[TOOL_CALLS]run_command[ARGS]${escapedWhole(JSON.stringify(args))}`,
      escapedWhole(`[run_command(command=${JSON.stringify(command)})]`),
      `<tool_call>{name: \`run_command\`, arguments: {command: ${ticked}}}</tool_call>`,
      `\`\`\`json\n{"name": "run_command", "arguments": {"command": ${ticked}}}\n\`\`\``,
      `run_command(command=${ticked})`,
    ].map((reply) => [reply, command]);
  }),
)('%j, escaped as a whole or in backticks, gives its command, and no prefix gives another', (reply, command) => {
  expect(parseBothWays(reply)).toMatchObject({ calls: [run(command)], text: '', problems: [] });
  for (let length = 0; length < reply.length; length++) {
    for (const reason of ['stop', 'length']) {
      for (const found of parse(reply.slice(0, length), { reason }).calls) expect(found).toEqual(run(command));
    }
  }
});

test.each(['`echo `date` done`', '`which ls` -la', '`rm -r `}`', raw`\"echo \"}}\" > x\"`, raw`\"cut -d\",\" f\"`])(
  'the end of %s is in doubt, so the call is sent back',
  (value) => {
    const reply = `<tool_call>{"name": "run_command", "arguments": {"command": ${value}}}</tool_call>`;
    expect(parseBothWays(reply)).toMatchObject({ calls: [], text: '', problems: [{ kind: 'unreadable' }] });
  },
);

test('escaped JSON inside a line of prose is no call', () => {
  const reply = raw`Send it with curl -d "{\"name\": \"run_command\", \"arguments\": {\"command\": \"ls\"}}".`;
  expect(parseBothWays(reply)).toMatchObject({ calls: [], text: reply, problems: [] });
});

test.each([
  raw`<tool_call>{"name": "read\_file", "arguments": {"path": "a\_b", "start\_line": 2}}</tool_call>`,
  raw`[TOOL_CALLS]read\_file[ARGS]{"path": "a\_b", "start_line": 2}`,
  raw`<tool_call id="call_1">{"name": "read_file", "arguments": {"path": "a\_b", "start_line": 2}}</tool_call >`,
  raw`<function = read_file><parameter = path>a\_b</parameter><parameter = start_line>2</parameter></function>`,
])('%s is read despite its spelling', (reply) => {
  const calls = [call('read_file', { path: raw`a\_b`, start_line: 2 })];
  expect(parseBothWays(reply)).toMatchObject({ calls, text: '' });
});

test('a tag that is no end of a call does not become one by what follows it', () => {
  const reply = '<function=run_command><parameter=command>echo </tool> <function> x</parameter></function>';
  expect(parseBothWays(reply).calls).toEqual([run('echo </tool> <function> x')]);
  expect(parseBothWays('<function=run_command><parameter=command>ls</tool><|tool_call_start|>').calls).toEqual([]);
});
