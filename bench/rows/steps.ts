import { type Bench, type Figure, median, ms, rounded } from '../report.js';
import { newHome, PANEMATE, run } from '../rig/home.js';
import { RealOllama } from '../rig/real-ollama.js';
import { type ChatBody, endReply, proposal, serve } from '../rig/server.js';

const PROJECT = {
  'app.conf': 'port = 8080\nworkers = 4\nlog = logs/app.log\n',
  'logs/app.log': 'starting\nbind 8080: address in use\nstopped\n',
  'start.sh': 'grep -q 3000 app.conf && echo started\n',
};
const COMMANDS = [
  'ls',
  'cat start.sh',
  'sh start.sh',
  'ls logs',
  'tail logs/app.log',
  'grep -n port app.conf',
  "echo 'port = 3000' >> app.conf",
  'cat app.conf',
  'sh start.sh',
];

export async function laterSteps(bench: Bench): Promise<Figure[]> {
  const ollama = await RealOllama.find(bench);
  const requests = await requestsOfTask(ollama);
  const inTurn: number[] = [];
  for (const body of requests) inTurn.push((await ollama.read(body)).ms);
  const steps: { warm: number; cold: number; share: number }[] = [];
  for (const [index, body] of [...requests.entries()].slice(1)) {
    await ollama.forget(body);
    const [warm = Number.NaN, cold] = [inTurn[index], (await ollama.read(body)).ms];
    steps.push({ warm, cold, share: warm / cold });
  }
  const worst = steps.reduce((a, b) => (a.share > b.share ? a : b));
  const usual = rounded(median(steps.map(({ share }) => share)));
  const measured = `${ms(worst.warm)}; cold ${ms(worst.cold)}; the median step ${usual} ×`;
  return [
    { what: 'Prompt reading on the worst later step of 10', measured, result: worst.share, limit: 0.2, unit: '×' },
  ];
}

/** The replies are scripted, since no small model can be relied on to take ten steps. The commands really run. */
async function requestsOfTask(ollama: RealOllama): Promise<ChatBody[]> {
  const requests: ChatBody[] = [];
  const url = await serve(({ method, url: path = '' }, text, response) => {
    if (path !== '/api/chat') return ollama.relay(method, path, text, response);
    const body: ChatBody = JSON.parse(text);
    if (body.messages.length === 0) return endReply(response);
    const command = COMMANDS[requests.push(body) - 1];
    endReply(response, command ? proposal(command) : { content: 'It starts now.' });
  });
  const home = newHome(PROJECT, { OLLAMA_HOST: url, PANEMATE_MODEL: ollama.model });
  await run([...PANEMATE, 'ask', '--yes', 'find out why the app does not start, and fix it'], home);
  if (requests.length !== COMMANDS.length + 1) throw new Error(`The task took ${requests.length} steps.`);
  return requests;
}
