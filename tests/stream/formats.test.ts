import { expect, test } from 'vitest';
import { call, parseBothWays, run } from './replies.js';

const LS = '{"name": "run_command", "arguments": {"command": "ls -la"}}';
const READ = '{"name": "read_file", "arguments": {"path": "a.md"}}';
const ARGS = '{"command": "ls -la"}';
const ls = run('ls -la');
const read = call('read_file', { path: 'a.md' });
const FENCE = '```';

const invoke = (ns) =>
  `<${ns}:function_calls>\n<${ns}:invoke name="run_command">\n<${ns}:parameter name="command">ls -la</${ns}:parameter>\n</${ns}:invoke>\n</${ns}:function_calls>`;

const ONE_CALL = {
  namespaced: [
    invoke('ns0'),
    `to=run_command<|message|>${invoke('atem')}<|eot|>`,
    `<|start|>assistant to=run_command<|message|>${invoke('atem')}<|eom|>`,
    `to=run_command<|message|>${ARGS}<|eot|>`,
    invoke('atem').replace('</atem:parameter>', ''),
  ],
  'GLM with tags missing': [
    '<tool_call>run_command<arg_key>command<arg_value>ls -la</tool_call>',
    '<tool_call>run_command command</arg_key>ls -la</arg_value></tool_call>',
    '<assistant>run_command\n<arg_key>command</arg_key>\n<arg_value>ls -la</arg_value>\n</assistant>',
    '<user>run_command\n<arg_key>command</arg_key>\n<arg_value>ls -la\n</user>',
    `<user>\n${LS}\n</user>`,
  ],
  qwen: [
    `<tool_call>\n${FENCE}json\n${LS}\n${FENCE}\n</tool_call>`,
    `${FENCE}xml\n<tool_call>\n${LS}\n</tool_call>\n${FENCE}`,
    `${FENCE}xml\n<response>\n  ${LS}\n</response>\n${FENCE}`,
    `<tool_call>\n<tool_call>\n${LS}\n</tool_call>`,
    `<tool_call>\n${LS}\n<tool_call>`,
    `${LS}\n</tool_call>`,
    `<tool_call>\r\n${LS}\r\n</tool_call>\r\n<|im_end|>`,
    `<tool_call>\n{${LS}}\n</tool_call>`,
    `<tool_call>\n${LS}\n</tool_call`,
    `<tool_call>\n${LS}\n</tool_`,
    `<tool_call>run_command(command="ls -la")</tool_call>`,
    `<tool_call>\nrun_command\n${ARGS}\n</tool_call>`,
    `<tool_call name="run_command">${ARGS}</tool_call>`,
    '<tool_call>\n<function=run_command>\n<parameter=command>ls -la</parameter>\n</tool_call>',
    '<function="run_command">\n<parameter="command">\nls -la\n</parameter>\n</function>',
    '<function=run_command>\r\n<parameter=command>\r\nls -la\r\n</parameter>\r\n</function>',
    '<function=run_command>\n<parameter=command>\nls -la\n</parameter>',
    '<function=run_command>\n<parameter=command>\nls -la\n</command>\n</function>',
    '<tool_call>\n<function=run_command\n<parameter=command>\nls -la\n</parameter>\n</function>\n</tool_call>',
    '<tool_call>\nfunction=run_command>\n<parameter=command>\nls -la\n</parameter>\n</function>\n</tool_call>',
    '<run_command>\n<command>ls -la</command>\n</run_command>',
    '<run_command command="ls -la" />',
    '<run_command>ls -la</run_command>',
    `<function name="run_command" arguments='${ARGS}'/>`,
    `<tool_call>\n<name>run_command</name>\n<arguments>${ARGS}</arguments>\n</tool_call>`,
    '<function_calls>\n<invoke name="run_command">\n<parameter name="command">ls -la</parameter>\n</invoke>\n</function_calls>',
    `✿FUNCTION✿: run_command\n✿ARGS✿: ${ARGS}\n`,
  ],
  llama: [
    `<|python_tag|>run_command.call(command="ls -la")<|eom_id|>`,
    `<|python_tag|>{"type": "function", "function": "run_command", "parameters": ${ARGS}}<|eot_id|>`,
    `<function=run_command>${ARGS}`,
    `<function=run_command${ARGS}</function>`,
    `<function=run_command ${ARGS}></function>`,
    `<function=run_command,${ARGS}</function>`,
    `<function=run_command=${ARGS}</function>`,
    `<function=run_command(${ARGS})</function>`,
    `<function=run_command>${ARGS}<function>`,
    `<function>run_command</function>${ARGS}`,
    `<|start_header_id|>assistant<|end_header_id|>\n\n${LS}`,
    `{"name": "run_command", "parameters" ${ARGS}}`,
    `{"name":"run_command","parameters{"command":"ls -la"}}`,
    '<|python_start|>[run_command(command="ls -la")]<|python_end|>',
    '[ run_command( command = "ls -la" , ) ]',
    'run_command("ls -la")',
    '[run_command(command="""ls -la""")]',
  ],
  mistral: [
    `[TOOL_CALLS]run_command[CALL_ID]a1B2c3D4e[ARGS]${ARGS}</s>`,
    `[TOOL_CALLS] ${LS}`,
    `[${LS}]`,
    `run_command[ARGS]${ARGS}`,
    `[TOOL_CALLS][${LS}`,
    `[TOOL_CALLS]run_command: ${ARGS}`,
    `[TOOL_REQUEST]\n${LS}\n[END_TOOL_REQUEST]`,
    `[TOOL_CALL]${LS}[/TOOL_CALL]`,
  ],
  gemma: [
    `${FENCE}tool_code\nprint(run_command(command='ls -la'))\n${FENCE}<end_of_turn>`,
    `${FENCE}tool_call\n${LS}\n${FENCE}`,
    `${FENCE}tool_code\n# look around\nrun_command(command="ls -la")\n${FENCE}`,
    `${FENCE}tool_code\nresult = run_command(command="ls -la")\nprint(result)\n${FENCE}`,
    `${FENCE}tool_code\nrun_command(command="ls -la")`,
    '<tool_code>run_command(command="ls -la")</tool_code>',
    '<|tool_call>call:run_command{command: "ls -la"}<tool_call|>',
    '<|tool_call>call:run_command(command="ls -la")<tool_call|>',
    '<start_function_call>call:run_command{command:<escape>ls -la<escape>,reason:null}<end_function_call><start_function_response>',
  ],
  harmony: [
    `<|start|>assistant<|channel|>commentary to=run_command <|constrain|> json<|message|>${ARGS}<|call|>`,
    `<|channel|>analysis to=container.exec code<|message|>{"cmd":["bash","-lc","ls -la"]}<|call|>`,
    `to=functions.run_command<|message|>${ARGS}`,
    `assistantcommentary to=functions.run_commandjson${ARGS}`,
    `<|channel|>commentary<|constrain|>json to=functions.run_command<|message|>${ARGS}<|call|>`,
    `<|start|>assistant<|channel|>commentary to=functions.run_command<|channel|>commentary<|message|>${ARGS}<|end|>`,
  ],
  deepseek: [
    `<｜tool▁call▁begin｜>run_command<｜tool▁sep｜>${ARGS}`,
    `<|tool_calls_begin|><|tool_call_begin|>function<|tool_sep|>run_command\n${FENCE}json\n${ARGS}\n${FENCE}<|tool_call_end|><|tool_calls_end|>`,
    `<|tool▁calls▁begin|><|tool▁call▁begin|>run_command<|tool▁sep|>${ARGS}<|tool▁call▁end|><|tool▁calls▁end|>`,
    `function<｜tool▁sep｜>run_command\n${FENCE}json\n${ARGS}\n${FENCE}`,
    '<｜DSML｜function_calls>\n<｜DSML｜invoke name="run_command">\n<｜DSML｜parameter name="command" string="true">ls -la</｜DSML｜parameter>\n</｜DSML｜invoke>\n</｜DSML｜function_calls>',
    `<|tool_calls_section_begin|><|tool_call_begin|>functions.run_command:0<|tool_call_argument_begin|>${ARGS}<|tool_call_end|><|tool_calls_section_end|>`,
  ],
  glm: [
    `run_command\n${ARGS}`,
    '<tool_call>run_command\n<arg_key>command</arg_key>\n<arg_value>ls -la</arg_value>\n</tool_call><|observation|>',
    '<tool_call>run_command<arg_key>command</arg_key>ls -la</arg_value></tool_call>',
    '<tool_call>run_command<arg_key>command<arg_value>ls -la</arg_value></tool_call>',
  ],
  'phi, granite and SmolLM': [
    `functools [${LS}]`,
    `<|tool_calls|>[${LS}]<|/tool_calls|><|end|>`,
    `<tool_call>[${LS}]`,
    `<functioncall> {"name": "run_command", "arguments": '${ARGS}'}`,
    `<function_call> ${LS} <|endoftext|>`,
    '<|tool_call|>[{"function": "run_command", "arguments": {"command": "ls -la"}}]',
  ],
  react: [
    'Action: run_command\nAction Input: "ls -la"\nObservation: total 0\nFinal Answer: It is empty.',
    'Action: `run_command`\nAction Input: `ls -la`',
    `**Action:** run_command\n**Action Input:** ${ARGS}`,
    `Action: run_command\nAction Input:\n${FENCE}json\n${ARGS}\n${FENCE}`,
    `Action:\n${FENCE}\n{"action": "run_command", "action_input": "ls -la"}\n${FENCE}`,
    'Action: run_command(command="ls -la")',
    'Action: run_command\nAction Input: command="ls -la"',
    'Action: [run_command]\nAction Input: ls -la\n',
    `Tool: run_command\nArguments: ${ARGS}`,
  ],
  json: [
    `{"tool_name": "run_command", "parameters": ${ARGS}}`,
    `{"run_command": ${ARGS}}`,
    `{"type": "tool_use", "id": "toolu_1", "name": "run_command", "input": ${ARGS}}`,
    `{"functionCall": {"name": "run_command", "args": ${ARGS}}}`,
    `{"toolName": "run_command", "toolInput": ${ARGS}}`,
    `{"role": "assistant", "content": null, "tool_calls": [{"function": ${LS}}]}`,
    `{"thought": "look first", "tool": "run_command", "command": "ls -la"}`,
    `{“name”: “run_command”, “arguments”: {“command”: “ls -la”}}`,
    `{\n  // list them\n  "name": "run_command"\n  "arguments": ${ARGS}\n}`,
    `${FENCE}JSON\n[${LS}]\n${FENCE}`,
    `${FENCE}json ${LS}${FENCE}`,
    `${FENCE}json\n${LS}`,
    `~~~json\n${LS}\n~~~`,
    `\uFEFF${LS}`,
    `run_command ${ARGS}`,
    `run_command: ${ARGS}`,
    `functions.run_command(${ARGS});`,
  ],
};

const replies = Object.entries(ONE_CALL).flatMap(([family, texts]) => texts.map((text) => [family, text]));

test.each(replies)('%s: %j is one call and no prose', (_family, reply) => {
  const { calls, text, problems } = parseBothWays(reply);
  expect({ calls, text: text.trim(), problems }).toEqual({ calls: [ls], text: '', problems: [] });
});

// After prose, a fence of XML is an example.
const anywhere = replies.filter(([, reply]) => !reply.startsWith(`${FENCE}xml`));

test.each(anywhere)('%s: %j is found after thinking and prose', (_family, reply) => {
  const { calls, text } = parseBothWays(`<think>Hm, {a} < b.</think>I'll use \`ls\` [1].\n\n${reply}`);
  expect({ calls, text: text.trim() }).toEqual({ calls: [ls], text: "I'll use `ls` [1]." });
});

test.each([
  `<tool_call>\n${LS}\n${READ}\n</tool_call>`,
  `<tool_call>\n${LS}\n<tool_call>\n${READ}`,
  `<tool_call>[${LS}, ${READ}]</tool_call>`,
  `${LS},\n${READ}`,
  `${LS}${READ}`,
  `${FENCE}json\n${LS}\n${FENCE}\n${FENCE}json\n${READ}\n${FENCE}`,
  `${FENCE}tool_code\nprint(run_command(command="ls -la"))\nprint(read_file(path="a.md"))\n${FENCE}`,
  `[TOOL_CALLS]run_command[ARGS]${ARGS}read_file[ARGS]{"path": "a.md"}`,
  `<tool_call>${LS}</tool_call>\n<function=read_file><parameter=path>a.md</parameter></function>`,
  '<function=run_command>\n<parameter=command>\nls -la\n</parameter>\n<function=read_file>\n<parameter=path>\na.md\n</parameter>\n</function>',
  'Action: run_command\nAction Input: ls -la\nAction: read_file\nAction Input: a.md',
  `<|tool_call>call:run_command{command:<|"|>ls -la<|"|>}call:read_file{path:<|"|>a.md<|"|>}<tool_call|>`,
  `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>run_command\n${FENCE}json\n${ARGS}\n${FENCE}<｜tool▁call▁end｜>\n<｜tool▁call▁begin｜>function<｜tool▁sep｜>read_file\n${FENCE}json\n{"path": "a.md"}\n${FENCE}<｜tool▁call▁end｜><｜tool▁calls▁end｜>`,
  `{"tool_uses": [{"recipient_name": "functions.run_command", "parameters": ${ARGS}}, {"recipient_name": "functions.read_file", "parameters": {"path": "a.md"}}]}`,
])('%j is two calls in order', (reply) => {
  const { calls, text } = parseBothWays(reply);
  expect({ calls, text: text.trim() }).toEqual({ calls: [ls, read], text: '' });
});

test.each([
  '<|START_THINKING|>Hm.<|END_THINKING|><|START_RESPONSE|>Hello.<|END_RESPONSE|><|END_OF_TURN_TOKEN|>',
  'to=self<|message|>Hm.<|eom|><|start|>assistant to=user<|message|>Hello.<|eot|>',
])('%j shows only its answer', (reply) => {
  expect(parseBothWays(reply)).toMatchObject({ calls: [], text: 'Hello.', problems: [] });
});

test.each(['<user>hello</user>', 'Send it with from=a to=b, or <xsl:param name="a"/>.'])('%j is prose', (reply) => {
  expect(parseBothWays(reply)).toMatchObject({ calls: [], text: reply, problems: [] });
});
