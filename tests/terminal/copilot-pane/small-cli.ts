// A command line with the real `open`, `init` and claim, around a driver that only prints what it is handed.
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import { init } from '../../../src/cli/commands/init.js';
import { open } from '../../../src/cli/commands/open.js';
import { claimTarget } from '../../../src/terminal/copilot-pane/claim.js';
import { Tmux } from '../../../src/terminal/tmux.js';

const options = { target: { type: 'string' }, toggle: { type: 'boolean' } };
const { values, positionals } = parseArgs({ options, allowPositionals: true, strict: false });
const [command, ...words] = positionals;

async function drive() {
  if (process.env.DRIVER_FAULT) throw new Error(process.env.DRIVER_FAULT);
  const claim = await claimTarget(new Tmux(process.env), values.target, (text) => {
    console.log(`asked ${JSON.stringify(text)}`);
  });
  process.on('SIGUSR2', () => claim.targetClosed().then(() => console.log('still here')));
  console.log(
    `driver ${process.pid} for ${values.target} in mode ${values.mode} with token ${claim.environment?.TOKEN}.`,
  );
  for await (const line of createInterface({ input: process.stdin, terminal: false })) {
    if (line === 'quit') break;
    if (line === 'crash') throw new Error('the driver broke');
    if (line === 'folder') console.log(`in ${process.cwd()}.`);
    else await claim.retarget(line).then(() => console.log(`now for ${line}`), report);
  }
  await claim.release();
  return 0;
}

function report(error) {
  console.error(error.message);
  return 1;
}

const commands = {
  drive,
  open: () => open({ ...values, question: words.join(' '), driverArgs: values.mode ? [`--mode=${values.mode}`] : [] }),
  init: async () => init(words[0]),
};
const printArguments = async () => console.log(`cli ${JSON.stringify(process.argv.slice(2))}`);
process.exit(await (commands[command] ?? printArguments)().catch(report));
