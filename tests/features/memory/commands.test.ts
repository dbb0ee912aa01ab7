import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { stateFolder } from '../../../src/config/paths.js';
import { listLearntFixes, saveLearntFix } from '../../../src/store/learnt-fixes.js';
import { lastMessage } from '../../support/cli.js';
import { converse } from '../../support/conversation.js';
import { says } from '../../support/scripted-ollama.js';

async function pane(replies = [], options = {}) {
  const session = await converse(replies, options);
  const run = (line, typedInEditor) =>
    session.slash(line, { editFile: async (path) => appendFileSync(path, typedInEditor) });
  return { ...session, run };
}

test('/memory lists and forgets facts and learnt fixes', async () => {
  const { run, environment } = await pane();
  expect(await run('/memory')).toMatch(/Nothing is remembered/);
  for (const fact of ['The shop is on web1', 'The blog is on web2', 'Logs rotate daily'])
    await run(`/memory add ${fact}`);
  await saveLearntFix(stateFolder(environment), { command: 'make', error: [], repair: 'gmake' });
  const [{ id }] = listLearntFixes(stateFolder(environment));
  expect(await run('/memory')).toContain(`3. Logs rotate daily\n\nLearnt fixes\n${id}. \`make\` → \`gmake\``);

  await expect(run('/memory forget web')).rejects.toThrow(/Several fit[\s\S]*2\. The blog/);
  await expect(run('/memory forget 1 9')).rejects.toThrow(/Nothing was forgotten/);
  await expect(run('/memory forget')).rejects.toThrow(/Say which/);
  await expect(run('/memory frget 1')).rejects.toThrow(/forget NUMBER/);
  await expect(run('/memory add the password is hunter2')).rejects.toThrow(/secret/);
  expect(await run(`/memory forget 1, ${id}`)).toBe('Forgot: The shop is on web1\nForgot: `make` → `gmake`');
  expect(await run('/memory forget LOGS')).toBe('Forgot: Logs rotate daily');
  expect(await run('/memory')).toMatch(/^Facts\n1\. The blog is on web2\n\n\/memory/);
});

test('what is written in the editor holds for the next request', async () => {
  const { run, conversation, ollama } = await pane([says('Fine.')]);
  expect(await run('/memory edit', 'nginx is in /opt\nmy pin is 4711\n')).toMatch(
    /2 facts\. Fact 2 seems to hold a secret/,
  );
  await run('/memory rules', 'Never use sudo.');
  await conversation.send('restart nginx');
  expect(lastMessage(ollama.requests[0])).toMatch(/Never use sudo\.[\s\S]*- nginx is in \/opt\n\nrestart nginx/);
});
