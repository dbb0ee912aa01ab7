import { expect, test } from 'vitest';
import { ReplyParser } from '../../src/stream/reply-parser.js';
import { parse, parseBothWays, run, TOOLS, textOf } from './replies.js';

const LS = '{"name": "run_command", "arguments": {"command": "ls"}}';
const RM = '{"name": "run_command", "arguments": {"command": "rm x"}}';
const FENCE = '```';

test.each([
  'Call `run_command(command="ls")` to list files.',
  `A call looks like \`${LS}\`.`,
  `Write \`\`<tool_call>${LS}</tool_call>\`\` there.`,
  `\`<tool_call>${LS}</tool_call>\``,
  'The <tool_call> tag wraps a call, and </tool_call> ends it.',
  'Mistral uses [TOOL_CALLS] as a marker.',
  'I have run_command (for the shell) and read_file(path) as tools.',
  'run_command: runs a command\nread_file: reads a file',
  'Tool: hammer\nArguments: none needed',
  'Tool: bash\nIt is the usual shell.',
  'Action: run_command is not needed here.',
  'Action: Restart\nObservation: it works.',
  'Python has functools[0] nowhere, but functools.partial(f, 1) and print("a") work.',
  'I remember (vaguely) that it is -z. Please remember: {"a": 1} is JSON.',
  'bash -c "ls"\nsearch("x")\nexec("ls")\ncat {a,b}.txt\nread -r line',
  'find . -exec rm {} \\; and ${x:-[}',
  'if [ -f x ]; then echo {1..3}; fi; a[0]=<b> [link](http://x) - [ ] todo',
  '<response><status>200</status></response>',
  '<tools>\n<tool>hammer</tool>\n</tools>',
  'Use <s>old</s> or <function>main</function> in the page.',
  '{"name": "Ada", "parameters": 3, "command": "ls"}',
  '{"command": "ls"}',
  '[{"name": "bash", "version": "5.2"}, {"name": "zsh"}]',
  `{"log": [${LS}], "count": 1}`,
  `{"example": ${LS}}`,
  `{"tools": [{"type": "function", "function": {"name": "read_file", "parameters": {"type": "object", "properties": {"path": {"type": "string"}}}}}]}`,
  `${FENCE}json\n{"name": "search", "args": ["--fast"], "port": 1}\n${FENCE}`,
  `${FENCE}yaml\nname: run_command\narguments:\n  command: ls\n${FENCE}`,
  `${FENCE}js\n${LS}\n${FENCE}`,
  `1. Do this:\n   ${FENCE}python\n   run_command(command="ls")\n   ${FENCE}\n2. Done`,
  `\`\`\`\`markdown\n${FENCE}json\n${LS}\n${FENCE}\n\`\`\`\``,
  `${FENCE}html\n<think>x</think>\n<tool_call>${LS}</tool_call>\n${FENCE}`,
  `An example:\n${FENCE}xml\n<config>\n<run_command>ls</run_command>\n</config>\n${FENCE}`,
  `${FENCE}\ndef f():\n    run_command(command="ls")\n${FENCE}`,
  `${FENCE}python\nrun_command(command="ls")`,
  'An example:\n\n    run_command(command="ls")\n',
  `It wrote:\n> ${LS}`,
  'Done. Action: none. Search (later) for it.',
  'It ends with <tool',
  'It ends with {"name',
  'It ends with [',
])('%j is shown as it is', (reply) => {
  expect(parseBothWays(reply)).toEqual({ text: reply, thinking: '', calls: [], problems: [] });
});

test.each([
  [`It's the \` key.\n<tool_call>${LS}</tool_call>`, "It's the ` key."],
  [`Odd \` tick <tool_call>${LS}</tool_call>`, 'Odd ` tick'],
  [`${FENCE}sh\nls\n${FENCE}\n${LS}`, `${FENCE}sh\nls\n${FENCE}`],
  [`${FENCE}sh\nls\n${FENCE}<tool_call>${LS}</tool_call>`, `${FENCE}sh\nls\n${FENCE}`],
  [`Your config is {"a": {"b": 1}}.\n${LS}`, 'Your config is {"a": {"b": 1}}.'],
  [`A brace { and a bracket [ stay.\n${LS}`, 'A brace { and a bracket [ stay.'],
  [`Sure! ${LS} Done.`, 'Sure!  Done.'],
  [`${LS}\n[1] is the first.`, '[1] is the first.'],
  [`<tool_call>${LS}</tool_call>\n<tool_response>a.txt</tool_response>\nThere is one file.`, ''],
  [`Tags such as <tool_call> wrap it:\n<tool_call>${LS}</tool_call>`, 'Tags such as <tool_call> wrap it:'],
  [`<think>\n<tool_call>${RM}</tool_call>\n</think>\n<tool_call>${LS}</tool_call>`, ''],
  [`<think>First ${RM}? No.\n<tool_call>${LS}</tool_call>\n</think>\n`, ''],
  [`<think>Try <tool_call>{"name": "run_command", "arguments": {"command": "rm </think>${LS}`, ''],
  [`<think>Use ${FENCE}sh\nls</think>${LS}`, ''],
  [`<think>The \` key</think>${LS}`, ''],
  [`<think></think>\n<tool_call>${LS}</tool_call><tool_call>${LS}</tool_call>`, ''],
  [`<reasoning>Hm.</reasoning>${LS}`, ''],
  [`<|channel|>analysis<|message|>Maybe ${RM}<|end|><|start|>assistant<|channel|>final<|message|>${LS}`, ''],
  [`<|channel|>analysis<|message|>Look.<|channel|>commentary to=functions.run_command<|message|>{"command":"ls"}`, ''],
])('%j is a call beside its prose', (reply, prose) => {
  const { calls, text, problems } = parseBothWays(reply);
  expect({ calls, text: text.trim(), problems }).toEqual({ calls: [run('ls')], text: prose, problems: [] });
});

test.each([
  [[`<think><tool_call>${RM}</tool_call> No, too risky.`]],
  [[`<think><tool_call>${RM}</tool_call></think>Shall I?`]],
  [[{ thinking: `<tool_call>${RM}</tool_call>` }, 'Shall I?']],
  [[{ thinking: `<tool_call>${RM}</tool_call> Or not.` }]],
])('a call in thinking that does not end the turn is dropped: %j', (reply) => {
  expect(parse(reply)).toMatchObject({ calls: [], problems: [] });
});

test.each([
  'Plain words come at once. ',
  'Use {a,b} and [x] or 1 < 2. ',
  `${FENCE}bash\necho {"name": `,
  `${FENCE}json\n{"version": "1.0", "scripts": {"a": "b"}, `,
  'The run_command tool is good. ',
])('%j is shown before the reply ends', (start) => {
  expect(textOf(new ReplyParser(TOOLS).feed({ text: start })).trimEnd()).toBe(start.trimEnd());
});

test.each([
  ['<tool_call></tool_call>Hello', [], 'Hello', 'unreadable'],
  ['[send_mail(to="a")]', [], '[send_mail(to="a")]', 'unknown_tool'],
  ['[send_mail(to="a"), run_command(command="ls")]', [run('ls')], '', 'unknown_tool'],
])('%j gets a correction and loses nothing else', (reply, calls, text, kind) => {
  expect(parseBothWays(reply)).toMatchObject({ calls, text, problems: [{ kind }] });
});

test('the raw baseline leaves text alone and repairs nothing', () => {
  const reply = [LS, { calls: [{ name: 'bash', args: { command: 'ls' } }, run('pwd')] }];
  expect(parse(reply, { recover: false })).toMatchObject({
    text: LS,
    calls: [run('pwd')],
    problems: [{ kind: 'unknown_tool' }],
  });
});
