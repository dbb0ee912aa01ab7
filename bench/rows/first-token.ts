import { setTimeout as pause } from 'node:timers/promises';
import { messageOf } from '../../src/core/failure.js';
import { type Bench, type Figure, median, ms, notice, rounded } from '../report.js';
import { FAILURES, type Failing } from '../rig/failures.js';
import { newHome, run, which } from '../rig/home.js';
import { installedPeers, type Peer } from '../rig/peers.js';
import { RealOllama, userSays } from '../rig/real-ollama.js';
import { Terminal } from '../rig/terminal.js';
import { TokenWatch } from '../rig/token-watch.js';

const QUESTION = 'why did that fail, and how do I fix it?';
const TYPING_MS = 5000;
const LIMITS = { typed: 0.15, pasted: 0.5 };

interface Course {
  ollama: RealOllama;
  watch: TokenWatch;
}

export async function firstToken(bench: Bench): Promise<Figure[]> {
  const ollama = await RealOllama.find(bench);
  const course = { ollama, watch: await TokenWatch.before(ollama) };
  const peers = installedPeers(course.watch.url, ollama.model);
  const rounds: { typed: number; pasted: number; name: string; quickest: number }[] = [];
  for (const failing of FAILURES.filter(({ command }) => which(command.split(' ')[0] ?? '')).slice(0, bench.runs)) {
    const { stdout: output } = await run(['sh', '-c', `! ${failing.command} 2>&1`], newHome(failing.files));
    const times: [string, number][] = [];
    for (const peer of peers) {
      await ofPeer(peer, output, course).then(
        (time) => times.push([peer.name, time]),
        (error) => notice(`${peer.name} is skipped, since it does not work here. ${messageOf(error)}`),
      );
    }
    const [name, quickest] = times.sort(([, a], [, b]) => a - b)[0] ?? ['a bare request', await bare(output, course)];
    const typed = await inPane(failing, course, typeQuestion);
    const pasted = await inPane(failing, course, pasteQuestion);
    notice(
      `${failing.command}, ${output.length} bytes: ${name} ${ms(quickest)}, typed ${ms(typed)}, pasted ${ms(pasted)}`,
    );
    rounds.push({ typed, pasted, name, quickest });
  }
  const seconds = (time: number): string => rounded(time / 1000);
  return (['typed', 'pasted'] as const).map((how) => ({
    what: `Enter to first token, question ${how}, against ${rounds[0]?.name}`,
    measured: `${rounds.map((round) => `${seconds(round[how])} of ${seconds(round.quickest)}`).join(', ')} s`,
    result: median(rounds.map((round) => round[how] / round.quickest)),
    limit: LIMITS[how],
    unit: '×',
  }));
}

/** The model is loaded as the peer wants it, with the peer's system prompt and tools in the cache and nothing more. */
async function ofPeer({ command, home }: Peer, output: string, { ollama, watch }: Course): Promise<number> {
  // This also lets the peer write its settings and compile itself.
  watch.isRehearsal = true;
  await run([...command, QUESTION], home, output).finally(() => {
    watch.isRehearsal = false;
  });
  await ollama.prime((await watch.next()).body);
  const { startedAt } = await run([...command, QUESTION], home, output);
  return (await watch.next()).at - startedAt;
}

async function bare(output: string, { ollama, watch }: Course): Promise<number> {
  await ollama.prime({ messages: [] });
  const body = JSON.stringify({ model: ollama.model, messages: [userSays(`${output}\n${QUESTION}`)] });
  const startedAt = performance.now();
  await (await fetch(`${watch.url}/api/chat`, { method: 'POST', body })).text();
  return (await watch.next()).at - startedAt;
}

/** The copilot is open. A command fails in the shell, and the user moves over at once to ask. */
async function afterFailure({ command, files }: Failing, { ollama, watch }: Course): Promise<Terminal> {
  const project = Object.fromEntries(Object.entries(files).map(([name, text]) => [`app/${name}`, text]));
  const terminal = await Terminal.start(newHome(project, { OLLAMA_HOST: watch.url, PANEMATE_MODEL: ollama.model }));
  await terminal.enter(' cd app');
  watch.warmUps.clear();
  await terminal.openCopilot();
  await watch.warmUps.next();
  await watch.untilIdle();
  terminal.tmux('select-pane', '-t', '%0');
  await terminal.enter(command);
  terminal.tmux('last-pane');
  return terminal;
}

async function inPane(failing: Failing, course: Course, ask: typeof typeQuestion): Promise<number> {
  const terminal = await afterFailure(failing, course);
  const sentAt = await ask(terminal);
  const { at, body } = await course.watch.next();
  terminal.close();
  const sent = JSON.stringify(body.messages);
  const missing = [...failing.clues, QUESTION].find((clue) => !sent.includes(clue));
  if (missing) throw new Error(`panemate did not send the model "${missing}", so the times cannot be compared.`);
  return at - sentAt;
}

async function typeQuestion(terminal: Terminal): Promise<number> {
  const startedAt = performance.now();
  for (const [index, letter] of [...QUESTION].entries()) {
    terminal.type(letter);
    await pause(Math.max(0, startedAt + ((index + 1) * TYPING_MS) / QUESTION.length - performance.now()));
  }
  return terminal.type('\r');
}

async function pasteQuestion(terminal: Terminal, question = QUESTION): Promise<number> {
  return terminal.type(`\x1b[200~${question}\x1b[201~\r`);
}

/** In one conversation, with the key for a command pressed in the shell before every second question. */
export async function afterKey(bench: Bench): Promise<Figure[]> {
  const ollama = await RealOllama.find(bench);
  const watch = await TokenWatch.before(ollama);
  const terminal = await afterFailure(FAILURES[1] as Failing, { ollama, watch });
  let asked = 0;
  async function ask(): Promise<number> {
    watch.reply = 'It depends.';
    const sentAt = await pasteQuestion(terminal, `what is a stack frame, take ${++asked}?`);
    const { at } = await watch.next();
    await terminal.shows('depends');
    await watch.untilIdle();
    return at - sentAt;
  }
  await ask();
  const times = { without: [] as number[], after: [] as number[] };
  for (let round = 0; round < (bench.runs ?? 3); round++) {
    times.without.push(await ask());
    watch.reply = '```bash\nuname\n```';
    terminal.tmux('select-pane', '-t', '%0');
    terminal.type('name the kernel\x1bk');
    await watch.next();
    await terminal.shows('uname');
    terminal.type('\x15');
    await terminal.settle();
    terminal.tmux('last-pane');
    times.after.push(await ask());
  }
  const [without, after] = [median(times.without), median(times.after)];
  const what = "The pane's next first token, after an Alt-k";
  return [{ what, measured: `${ms(after)}; without ${ms(without)}`, result: after / without, limit: 1.3, unit: '×' }];
}
