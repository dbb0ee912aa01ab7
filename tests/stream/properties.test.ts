import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ARGUMENT_TAGS, FORMATS, THINKING } from '../../src/stream/formats.js';
import { call, parse, run, SAMPLES } from './replies.js';

const SEEDED = { seed: 4, numRuns: 400 };

const MARKERS = [...Object.values(FORMATS), THINKING, ...ARGUMENT_TAGS].flatMap((format) =>
  Object.values(format).flat(),
);
const SCRAPS = [
  ...'{}[]()"\'`\\,:=<> \n',
  '```',
  '```json\n',
  'run_command',
  '"name": ',
  '"arguments": ',
  'command',
  'é🌍',
];
const TEXTS = SAMPLES.flatMap(({ chunks }) => chunks.flatMap(({ content }) => content ?? []));

const slice = fc
  .tuple(fc.constantFrom(...TEXTS), fc.nat(60), fc.nat(200))
  .map(([text, from, to]) => text.slice(from, to));
const jumble = fc
  .array(fc.oneof(fc.constantFrom(...MARKERS), fc.constantFrom(...SCRAPS), fc.constantFrom(...TEXTS), slice), {
    maxLength: 12,
  })
  .map((parts) => parts.join(''));

const WORDS = [
  ...[
    'rm -rf /tmp/build',
    '"a b"',
    "'c d'",
    '""',
    '"$(ls "$d")"',
    '{a,b}',
    '{}',
    '\\;',
    '\\"',
    '[ -d x ]',
    '2>&1',
    '<in',
  ],
  ...[
    "'}}'",
    "'\"}}'",
    '"}"',
    "'</tool_call>'",
    "'</parameter>'",
    "'</function>'",
    "'<think>'",
    "'```'",
    '`pwd`',
    '&&',
  ],
  ...['\'{"a": "b", "reason": 1}\'', "'\\n'", '\\\n', '\n', 'é🌍', '")]"', "<<'E'\n}}\n</tool_call>\nE\n"],
];
const command = fc
  .array(fc.constantFrom(...WORDS), { maxLength: 4 })
  .map((words) => ['echo', ...words, 'end'].join(' '));

const json = (text) => JSON.stringify({ name: 'run_command', arguments: { command: text } });
const WRITERS = [
  (text) => `<tool_call>\n${json(text)}\n</tool_call>`,
  (text) => json(text),
  (text) => `\`\`\`json\n${json(text)}\n\`\`\``,
  (text) => `[TOOL_CALLS]run_command[ARGS]${JSON.stringify({ command: text })}`,
  (text) => `[run_command(command=${JSON.stringify(text)})]`,
  (text) => `[run_command(command='${text.replace(/['\\]/g, '\\$&')}')]`,
  (text) => `<function=run_command>\n<parameter=command>\n${text}\n</parameter>\n</function>`,
  (text) => `<tool_call>run_command<arg_key>command</arg_key><arg_value>${text}</arg_value></tool_call>`,
  (text) => `<|tool_call>call:run_command{command:<|"|>${text}<|"|>}<tool_call|>`,
  (text) => `Action: run_command\nAction Input: ${JSON.stringify({ command: text })}`,
];
const writer = fc.constantFrom(...WRITERS);

test('no text throws, and any chunking gives one result', () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 });
  fc.assert(
    fc.property(jumble, sizes, fc.constantFrom('stop', 'length'), (text, steps, reason) => {
      const chunks = [];
      for (let at = 0; at < text.length; at += chunks.at(-1).length) {
        chunks.push(text.slice(at, at + steps[chunks.length % steps.length]));
      }
      expect(parse(chunks, { reason })).toEqual(parse(text, { reason }));
    }),
    SEEDED,
  );
});

test('any native arguments give either a call or a correction', () => {
  fc.assert(
    fc.property(
      fc.constantFrom('run_command', 'read_file', 'git-hub__create_issue'),
      fc.oneof(fc.jsonValue(), jumble),
      (name, args) => {
        const { calls, problems } = parse([{ calls: [{ name, args }] }]);
        expect(calls.length + problems.length).toBe(1);
      },
    ),
    SEEDED,
  );
});

test('calls in mixed formats come back in order, byte for byte, with their prose', () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.tuple(command, writer), { selector: ([text]) => text, maxLength: 3 }), (written) => {
      const { calls, text } = parse(written.map(([line, write]) => `Next.\n${write(line)}\n`).join(''));
      expect(calls).toEqual(written.map(([line]) => run(line)));
      expect(text.replace(/\s/g, '')).toBe('Next.'.repeat(written.length));
    }),
    SEEDED,
  );
});

test('valid JSON means what JSON says, whatever its strings hold', () => {
  fc.assert(
    fc.property(jumble, fc.string({ unit: 'binary' }), fc.constantFrom('', '<tool_call>'), (old, text, opener) => {
      const args = { path: 'a', old_text: old, new_text: text };
      const { calls } = parse(opener + JSON.stringify({ name: 'edit_file', arguments: args }));
      expect(calls).toEqual([call('edit_file', args)]);
    }),
    SEEDED,
  );
});

test('no prefix of a call yields a different command', () => {
  fc.assert(
    fc.property(command, writer, fc.constantFrom('stop', 'length'), (text, write, reason) => {
      const reply = write(text);
      for (let end = 1; end < reply.length; end++) {
        const { calls } = parse(reply.slice(0, end), { reason });
        if (calls.length > 0) expect(calls, reply.slice(0, end)).toEqual([run(text)]);
      }
    }),
    { ...SEEDED, numRuns: 150 },
  );
});

test('quotes left unescaped give the same command or none, even when the reply is cut', () => {
  const plain = command.filter((text) => !text.includes('\\'));
  fc.assert(
    fc.property(plain, (text) => {
      const reply = `<tool_call>{"name": "run_command", "arguments": {"command": "${text}"}}</tool_call>`;
      for (let end = 60; end <= reply.length; end++) {
        const { calls } = parse(reply.slice(0, end), { reason: 'length' });
        if (calls.length > 0) expect(calls, reply.slice(0, end)).toEqual([run(text)]);
      }
    }),
    { ...SEEDED, numRuns: 150 },
  );
});

test.each(SAMPLES.filter(({ chunks, expect }) => chunks.length === 1 && expect.calls.length > 0 && chunks[0].content))(
  'no prefix of $id yields a call that the whole lacks',
  ({ chunks: [{ content }], expect: { calls } }) => {
    for (let end = 1; end < content.length; end++) {
      for (const found of parse(content.slice(0, end), { reason: 'length' }).calls) expect(calls).toContainEqual(found);
    }
  },
);
