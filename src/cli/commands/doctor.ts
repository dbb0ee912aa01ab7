import { currentEnvironment } from '../../config/environment.js';
import { configFolder } from '../../config/paths.js';
import { loadSettings } from '../../config/settings.js';
import type { Settings } from '../../config/settings-schema.js';
import { printable } from '../../privacy/control-characters.js';
import { type Check, check, ok } from '../../setup/doctor/check.js';
import { lookAtKeys, lookAtModes, lookAtState } from '../../setup/doctor/files.js';
import { checkInputs } from '../../setup/doctor/inputs.js';
import { checkModel } from '../../setup/doctor/model.js';
import { lookAtSandbox } from '../../setup/doctor/sandbox.js';
import { checkTerminal } from '../../setup/doctor/terminal.js';
import { roomOf, wrap } from '../../setup/wrap.js';
import { EXIT } from '../exit-status.js';

const SIGNS = { ok: '✓', warning: '!', failed: '✗' };

export async function doctor({ json }: { json?: boolean }): Promise<number> {
  const environment = currentEnvironment();
  let settings: Settings | undefined;
  const checks = [
    ...(await checkTerminal(environment)),
    await check('settings', () => {
      settings = loadSettings(environment);
      return ok(configFolder(environment));
    }),
    ...(settings ? await checkModel(settings, environment, new AbortController().signal) : []),
    await check('rehearsal', () => (settings?.rehearse === 'off' ? ok('off') : lookAtSandbox(environment))),
    await check('keys', () => lookAtKeys(environment)),
    await check('state', () => lookAtState(environment)),
    await check('file modes', () => lookAtModes(environment)),
    ...(await checkInputs(environment, settings)),
  ];
  const isWell = checks.every(({ status }) => status !== 'failed');
  process.stdout.write(json ? `${JSON.stringify({ ok: isWell, checks })}\n` : printable(describe(checks)));
  return isWell ? EXIT.done : EXIT.failed;
}

function describe(checks: readonly Check[]): string {
  const width = Math.max(...checks.map(({ name }) => name.length));
  const row = (sign: string, name: string, text: string): string => {
    const lead = `${sign} ${name.padEnd(width)}  `;
    return `${lead}${wrap(text, roomOf(process.stdout) - lead.length).join(`\n${' '.repeat(lead.length)}`)}\n`;
  };
  return checks
    .map(
      (found) => row(SIGNS[found.status], found.name, found.detail) + ('cure' in found ? row(' ', '', found.cure) : ''),
    )
    .join('');
}
