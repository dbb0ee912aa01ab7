import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lastMessage } from '../support/cli.js';
import { converse } from '../support/conversation.js';
import { proposes, says } from '../support/scripted-ollama.js';

const STATE = '.local/state/panemate';
const UNTIL_GO = 'until [ -e go ]; do sleep 0.02; done';

async function withTasks(replies, options = {}) {
  const talk = await converse(replies, { project: { 'a.txt': 'a' }, lasting: true, ...options });
  const stateOf = (id) => talk.of('task').findLast(({ task }) => task.id === id)?.task.state;
  const reaches = (id, state) => expect.poll(() => stateOf(id)).toBe(state);
  const notices = () =>
    talk
      .of('notice')
      .map(({ message }) => message)
      .join('\n');
  return { ...talk, reaches, notices };
}

test("a task's card waits for /fg, runs in a shell of its own, and is audited and undone like any other", async () => {
  const replies = [proposes('mkdir out && cd out && touch made'), says('It is made.'), says('Yes.')];
  const { session, slash, reaches, notices, cards, cwd, home, shell, ollama, of, conversation } = await withTasks(
    replies,
    {
      answers: ['approve', 'approve'],
    },
  );
  expect(await slash('/task make it')).toContain('Task 1');
  await reaches(1, 'waiting');
  expect([cards(), session.snapshot().openCards]).toEqual([[], []]);
  expect(await slash('/tasks')).toBe('1  waiting  make it');
  await slash('/fg 1');
  expect(cards()[0]).toMatchObject({ task: 1, risk: 'change' });
  expect(notices()).toMatch(/waits for your answer: \/fg 1\nTask 1 is done/);
  expect([existsSync(join(cwd, 'out/made')), (await shell.place()).cwd]).toEqual([true, cwd]);
  expect(await slash('/fg 1')).toMatch(/exit code 0.*It is made/s);
  expect(of('request')).toEqual([]);

  await session.send({ text: 'did it work?' });
  expect(lastMessage(ollama.requests[2])).toContain('"make it" is done: It is made.');
  await conversation.archive.audited;
  const audited = readFileSync(join(home, STATE, 'audit.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map(JSON.parse);
  expect(audited.map(({ type }) => type)).toEqual(['proposal', 'answer', 'result']);
  await slash('/undo');
  expect(existsSync(join(cwd, 'out'))).toBe(false);
  await expect.poll(() => readdirSync(join(home, STATE, 'tasks'))).toEqual([]);
});

test('/fg shows the end of what a command printed, and not what the model was told of it', async () => {
  const { slash, reaches } = await withTasks([proposes('seq 9000'), says('Counted.')], { flags: { yes: true } });
  await slash('/task count');
  await reaches(1, 'done');
  expect(await slash('/fg 1')).toMatch(/\n {2}… 8,?970 earlier lines\n {2}8971\n(?: {2}\d+\n){29}Counted/);
});

test("a reply to a task's card goes to that task, and /bg leaves a card open", async () => {
  const replies = [proposes('touch wrong'), proposes('touch right'), says('Made.')];
  const { session, slash, reaches, cards, cwd, ollama } = await withTasks(replies, {
    answers: [() => {}, () => {}, 'approve'],
  });
  await slash('/task make it');
  await reaches(1, 'waiting');
  const following = slash('/fg');
  await expect.poll(() => cards().length).toBe(1);
  await slash('/bg');
  await following;
  expect(session.answer(cards()[0].id, { choice: 'approve' })).toBe('stale');
  const again = slash('/fg 1');
  await expect.poll(() => session.snapshot().openCards).toMatchObject([{ task: 1 }]);
  session.answer(cards()[0].id, { choice: 'decline' });
  void session.send({ text: 'the other one', task: 1 });
  await again;
  expect(lastMessage(ollama.requests[1])).toMatch(/the other one$/);
  expect(readdirSync(cwd).sort()).toEqual(['a.txt', 'right']);
});

test("two tasks' changes never run at once in one project", async () => {
  const replies = [proposes(`${UNTIL_GO}; echo first >> log`), proposes('echo second >> log'), says('A.'), says('B.')];
  const { slash, reaches, cwd, of } = await withTasks(replies, { flags: { yes: true } });
  await slash('/task one');
  await expect.poll(() => slash('/tasks')).toContain('1  running');
  await slash('/task two');
  void slash('/fg 2');
  await expect.poll(() => JSON.stringify(of('command_reply'))).toContain('still runs in this project');
  expect(existsSync(join(cwd, 'log'))).toBe(false);
  writeFileSync(join(cwd, 'go'), '');
  await reaches(2, 'done');
  expect(readFileSync(join(cwd, 'log'), 'utf8')).toBe('first\nsecond\n');
});

test("the user's request takes the model from a task, which then asks again", async () => {
  let hasHungUp = false;
  const slow = (_, response) => void response.on('close', () => (hasHungUp = true));
  const { session, slash, reaches, ollama } = await withTasks([slow, says('Four.'), says('A poem.')]);
  await slash('/task write a poem');
  await expect.poll(() => ollama.requests.length).toBe(1);
  expect(await session.send({ text: 'what is 2 + 2?' })).toBe('complete');
  await reaches(1, 'done');
  await expect.poll(() => hasHungUp).toBe(true);
  expect(ollama.requests[2].messages).toEqual(ollama.requests[0].messages);
  expect(await slash('/fg 1')).toContain('A poem.');
});

test('the mode holds for a task, and a stop ends its command', async () => {
  const replies = [proposes('touch x'), says('I may not.'), proposes(UNTIL_GO)];
  const { session, slash, reaches, cwd } = await withTasks(replies, { flags: { yes: true } });
  session.setMode('plan');
  await slash('/task make x');
  await reaches(1, 'done');
  expect(existsSync(join(cwd, 'x'))).toBe(false);
  session.setMode('confirm');
  await slash('/task wait');
  await expect.poll(() => slash('/tasks')).toContain('2  running');
  await slash('/tasks stop 2');
  expect(await slash('/fg 2')).toMatch(/interrupted after.*It was stopped/s);
  await expect(slash('/fg 7')).rejects.toThrow('There is no task 7. There are 1, 2');
  await expect(slash('/tasks stop 1')).rejects.toThrow('has ended already');
  await expect(slash('/tasks kill')).rejects.toThrow('/tasks stop ID');
  await expect(slash('/task')).rejects.toThrow('Say what to do');
});
