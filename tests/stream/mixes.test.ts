import { expect, test } from 'vitest';
import { parse, run } from './replies.js';

const FENCE = '```';

/** Each writes the arguments, with one slip. */
const SLIPS = {
  none: ['{"command": "df -h"}', 'df -h'],
  'single quotes': [`{'command': 'echo "a" {b,}', 'reason': None}`, 'echo "a" {b,}'],
  'a trailing comma': ['{"command": "ls {a,}",\n}', 'ls {a,}'],
  'bare keys': ['{command: "echo a: b"}', 'echo a: b'],
  'unknown escapes': [
    String.raw`{"command": "find . \( -name \*.c \) -exec rm {} \;"}`,
    String.raw`find . \( -name \*.c \) -exec rm {} \;`,
  ],
  'raw line breaks': ['{"command": "cat <<E\n\ta\n\nE"}', 'cat <<E\n\ta\n\nE'],
  'inner quotes': ['{"command": "grep "a b" f"}', 'grep "a b" f'],
  'inner quotes at the end': ['{"command": "echo "a, b""}', 'echo "a, b"'],
  'inner quotes and escapes': [String.raw`{"command": "grep "a\.b" f"}`, String.raw`grep "a\.b" f`],
  'an alias and a null': ['{"cmd": "id", "reason": null}', 'id'],
  'a filled schema': ['{"command": {"type": "string", "value": "id"}}', 'id'],
  'a spare brace': ['{"command": "id"}}', 'id'],
  'markup in the command': [
    `{"command": "echo '</think></tool_call><|call|>${FENCE}'"}`,
    `echo '</think></tool_call><|call|>${FENCE}'`,
  ],
};

const json = (name, args) => `{"name": "${name}", "arguments": ${args}}`;
const FORMATS = {
  hermes: (name, args) => `<tool_call>\n${json(name, args)}\n</tool_call>`,
  unclosed: (name, args) => `<tool_call>${json(name, args)}`,
  'a brace short': (name, args) => `<tool_call>${json(name, args).slice(0, -1)}</tool_call>`,
  bare: json,
  'arguments first': (name, args) => `<tool_call>{"arguments": ${args}, "name": "${name}"}</tool_call>`,
  fenced: (name, args) => `${FENCE}json\n${json(name, args)}\n${FENCE}`,
  wrapped: (name, args) => `{"tool_calls": [{"id": "1", "function": ${json(name, args)}}]}`,
  encoded: (name, args) => json(name, JSON.stringify(args)),
  mistral: (name, args) => `[TOOL_CALLS]${name}[ARGS]${args}`,
  list: (name, args) => `[TOOL_CALLS] [${json(name, args)}]`,
  phi: (name, args) => `functools[${json(name, args)}]`,
  llama: (name, args) => `<function=${name}>${args}</function>`,
  harmony: (name, args) => `<|channel|>commentary to=functions.${name}<|message|>${args}<|call|>`,
  deepseek: (name, args) =>
    `<｜tool▁call▁begin｜>function<｜tool▁sep｜>${name}\n${FENCE}json\n${args}\n${FENCE}<｜tool▁call▁end｜>`,
  react: (name, args) => `Action: ${name}\nAction Input: ${args}`,
  brace: (name, args) => `${name}${args}`,
  parentheses: (name, args) => `${name}(${args})`,
};

const SETTINGS = {
  alone: (call) => [call],
  'between prose': (call) => [`Before.\n${call}\n\nAfter.`],
  'in the line of its prose': (call) => [`Before. ${call}\n\nAfter.`],
  'after a draft': (call) => [`<think>${call} Hm.</think>\n${call}`],
  'after thinking with no opener': (call) => [`${json('run_command', '{"command": "no"}')} Hm.</think>\n${call}`],
  'at the end of thinking': (call) => [{ thinking: `Hm.\n${call}\n` }],
  'beside its native twin': (call, twin) => [call, { calls: [twin] }],
};

test.each(Object.keys(FORMATS))('%s bears every slip, under any name and in every setting', (format) => {
  const misses = [];
  for (const [slip, [args, command]] of Object.entries(SLIPS)) {
    // There the spare brace ends the call before its name.
    if (format === 'arguments first' && slip === 'a spare brace') continue;
    for (const name of ['run_command', 'Run_Command', 'bash']) {
      for (const [setting, place] of Object.entries(SETTINGS)) {
        const { calls, text } = parse(place(FORMATS[format](name, args), run(command)));
        const prose = text.replace(/^.*Hm\./s, '').replace(/\s/g, '');
        const isRight = JSON.stringify(calls) === JSON.stringify([run(command)]);
        if (!isRight || prose !== (setting.includes('prose') ? 'Before.After.' : ''))
          misses.push([slip, name, setting]);
      }
    }
  }
  expect(misses).toEqual([]);
});
