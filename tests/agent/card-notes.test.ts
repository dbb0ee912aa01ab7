import { expect, test } from 'vitest';
import { converse } from '../support/conversation.js';
import { proposes } from '../support/scripted-ollama.js';

const files = { 'app.yml': 'port: 8080\n', 'src/a.js': 'a', '.netrc': 'machine a' };

test.each([
  ["sed -i 's/8080/3000/' app.yml", 'edits app.yml · can be undone'],
  ['mkdir out && echo x > app.yml', 'creates files or folders · writes app.yml · can be undone'],
  ['rm -r src', 'deletes folders with all that is in them · deletes 1 file, 1 B · can be undone'],
  ["find src -name '*.tmp' -delete", 'deletes every file that it finds · can be undone in ~/src'],
  ['cat .netrc', 'prints .netrc, which holds credentials'],
  ['true; kill 0 > log', expect.stringMatching(/writes log .* cannot be undone: kill acts on running programs$/)],
])('the card of %s says each thing once', async (command, notes) => {
  const { conversation, cards } = await converse([proposes(command)], { files, answers: ['decline'] });
  await conversation.send('go');
  expect(cards()[0].notes.join(' · ')).toEqual(notes);
});

test.each([
  ['touch a', 'Ask from a terminal, or add --yes.'],
  ['rm -r src', 'Ask from a terminal.'],
])('when nobody can approve %s, the user is told what would', async (command, cure) => {
  const { conversation, of } = await converse([proposes(command)], { files });
  await conversation.send('go');
  expect(of('tool_result')[0].summary).toBe(`Not run: it needs an approval that nobody could give. ${cure}`);
});
