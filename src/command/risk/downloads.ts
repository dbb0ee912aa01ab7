import { posix } from 'node:path';
import type { CommandLine, SimpleCommand } from '../syntax/command.js';
import { commandsIn } from '../syntax/word.js';
import { SHELLS } from '../syntax/wrapper-table.js';
import { type Call, callOf, textsOf } from './call.js';
import { danger, type RiskFinding } from './finding.js';

const INTERPRETERS = new Set([
  ...SHELLS,
  'python',
  'perl',
  'ruby',
  'node',
  'php',
  'lua',
  'pwsh',
  'source',
  '.',
  'eval',
  'su',
]);
const DOWNLOADERS = /^(curl|wget|fetch|https?|xh|aria2c|nc|ncat|netcat|socat)$/;
const DECODERS = /^(base64|base32|xxd|openssl|rev|gunzip|zcat)$/;

/** Finds code that runs although nobody has seen it: straight from the network, or decoded on the spot. */
export function rateUnseenCode(call: Call, line: CommandLine): RiskFinding[] {
  const sources = codeSources(call);
  const isFrom = (pattern: RegExp): boolean => sources.some(({ program }) => pattern.test(program ?? ''));
  if (isFrom(DOWNLOADERS) || runsDownloadedFile(call, line)) return [danger('runs code straight from the network')];
  return isFrom(DECODERS) ? [danger('runs code that is hidden by an encoding')] : [];
}

function codeSources({ program, args, command }: Call): SimpleCommand[] {
  const inName = command.name ? commandsIn(command.name) : [];
  const inScript = (command.script ?? []).filter((word) => word.parts[0]?.kind === 'output').flatMap(commandsIn);
  const isRootShell = program === 'sudo' && !command.wraps && args.has('-s -i');
  if (!INTERPRETERS.has(program) && !isRootShell) return [...inName, ...inScript];
  const isShell = SHELLS.has(program);
  const inline = isShell ? [] : args.valuesOf('-c -e -E -m -r -p --eval');
  const [first] = args.operands;
  const takesInput =
    !command.wraps &&
    inline.length === 0 &&
    (!first || /^(-|\/dev\/stdin)$/.test(first.text) || (isShell && args.has('-s')));
  const { pipedFrom, file } = command.context.input;
  const code = [
    ...inline,
    ...(first && inline.length === 0 && !command.wraps ? [first] : []),
    ...(takesInput && file ? [file] : []),
  ];
  return [...inName, ...inScript, ...code.flatMap(commandsIn), ...(takesInput ? pipedFrom : [])];
}

function runsDownloadedFile({ program, operands, command, site }: Call, line: CommandLine): boolean {
  const file = INTERPRETERS.has(program)
    ? operands[0]
    : command.name?.text.includes('/')
      ? command.name.text
      : undefined;
  if (!file) return false;
  return line.commands.slice(0, line.commands.indexOf(command)).some((earlier) => {
    if (earlier.program !== 'curl' && earlier.program !== 'wget') return false;
    if (!site.budget.allows(1 + earlier.args.length / 10)) return false;
    const download = callOf(earlier.program, earlier.args, earlier, site);
    const saved = [
      ...textsOf(download, '-o --output -O --output-document'),
      ...earlier.redirects.map(({ target }) => target.text),
    ];
    return [...saved, ...download.operands].some((name) => posix.basename(name) === posix.basename(file));
  });
}
