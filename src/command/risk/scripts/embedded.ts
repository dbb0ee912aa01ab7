import type { Word } from '../../syntax/command.js';
import { plainWord } from '../../syntax/word.js';
import type { Call } from '../call.js';
import { rateExposure } from '../exposure.js';
import { change, type RiskFinding } from '../finding.js';
import { rateWrite } from '../writes.js';
import { inspectAwk } from './awk.js';
import { inspectSed, type ScriptEffects } from './sed.js';

const INSPECTORS = new Map([
  ['sed', inspectSed],
  ['awk', inspectAwk],
]);

/** Rates the script of a sed or awk call. `rateLine` rates a shell command that the script runs. */
export async function rateScript(
  call: Call,
  rateLine: (line: string) => Promise<RiskFinding[]>,
): Promise<RiskFinding[]> {
  const { program, args, site } = call;
  const inspect = INSPECTORS.get(program);
  if (!inspect) return [];
  if (args.has('-f --file')) return [change(`runs a ${program} script from a file`)];
  const words = scriptWords(call);
  const script = words.map(scriptText).join('\n');
  const effects = inspect(script);
  const isOpen = words.some((word) => word.parts.some((part) => !/^(text|number|tilde)$/.test(part.kind)));
  const findings = [
    ...(effects.unproven || isOpen ? [change(`has a script for ${program} that cannot be proven harmless`)] : []),
    ...effects.reads.flatMap((file) => rateExposure(plainWord(file), site, 'prints')),
    ...effects.writes.flatMap((file) =>
      file ? rateWrite(plainWord(file), site, 'writes') : change(`writes files from ${program}`),
    ),
  ];
  for (const line of effects.runs) findings.push(change(`runs commands from ${program}`), ...(await rateLine(line)));
  // Inside single quotes, fish reads two backslashes as one.
  const inFish = inspect(script.replaceAll('\\\\', '\\'));
  if (
    findings.length === 0 &&
    inFish.runs.length + inFish.writes.length > effects.runs.length + effects.writes.length
  ) {
    findings.push(change('holds quoting that fish reads differently'));
  }
  return findings;
}

export function effectsOfScript(call: Call): ScriptEffects | undefined {
  return INSPECTORS.get(call.program)?.(scriptWords(call).map(scriptText).join('\n'));
}

function scriptWords({ args }: Call): Word[] {
  const given = args.valuesOf('-e --expression --source');
  // For BSD's `sed -i '' SCRIPT`.
  return given.length > 0 ? given : args.operands.filter((word) => word.text !== '').slice(0, 1);
}

function scriptText({ parts }: Word): string {
  return parts.map((part) => (part.kind === 'number' ? '1' : part.text)).join('');
}
