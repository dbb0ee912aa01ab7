// Which of the machine's programs record, transcribe and speak. Each function throws a `Failure` that has the cure.
import { Failure } from '../../core/failure.js';
import type { Environment } from '../../core/shell.js';
import { howToInstall, packageManager } from '../../system/packages.js';
import { findProgram } from '../../system/programs.js';
import type { Ended } from '../../system/tethered.js';
import { clip, oneLine } from '../../text/columns.js';

export interface Program {
  name: string;
  command: string[];
}

const SOX = '-q --buffer 1024 -d -t raw -r 16000 -c 1 -b 16 -e signed-integer -L -';
const ffmpeg = (input: string): string =>
  `ffmpeg -nostdin -loglevel error ${input} -ar 16000 -ac 1 -f s16le -flush_packets 1 -`;

/** The sound server's own come first, since it knows which microphone the user chose. */
const LINUX_RECORDERS = [
  'parec --raw --rate=16000 --channels=1 --format=s16le --latency-msec=50',
  // Without `--raw`, which only newer ones know, those would write another format.
  'pw-record --raw --rate 16000 --channels 1 --format s16 -',
  'pw-record --rate 16000 --channels 1 --format s16 -',
  'arecord -q -t raw -r 16000 -c 1 -f S16_LE',
  `sox ${SOX}`,
  `rec ${SOX.replace(' -d', '')}`,
  ffmpeg('-f pulse -i default'),
  ffmpeg('-f alsa -i default'),
];
const MAC_RECORDERS = [`sox ${SOX}`, `rec ${SOX.replace(' -d', '')}`, ffmpeg('-f avfoundation -i :default')];

/** Each takes the text as its input, where it cannot be read as an option. Debian's `piper` sets up mice. */
const LINUX_SPEAKERS = ['espeak-ng --stdin', 'espeak --stdin', 'flite -f -'];
const MAC_SPEAKERS = ['say -f -'];

const WHISPER = {
  name: 'whisper.cpp',
  brew: 'whisper-cpp',
  dnf: 'whisper-cpp',
  nix: 'whisper-cpp',
  pacman: 'whisper-cpp',
};

/** All that are installed, the best first: one may have no server or device to talk to. */
export function findRecorders(
  own: string | undefined,
  environment: Environment,
  platform = process.platform,
): Program[] {
  if (own) return [ownProgram('recorder', own)];
  const found = installed(platform === 'darwin' ? MAC_RECORDERS : LINUX_RECORDERS, environment);
  if (found.length > 0) return found;
  const cure = howToInstall([{ name: platform === 'darwin' ? 'sox' : 'alsa-utils' }], environment, platform);
  throw new Failure('failed', 'Dictation needs a recorder.', { cure });
}

export function findWhisper(environment: Environment): string {
  const found = findProgram('whisper-cli', environment) ?? findProgram('whisper-cpp', environment);
  if (found) return found;
  const build = 'build it from github.com/ggml-org/whisper.cpp, and put `whisper-cli` on your PATH.';
  const cure = howToInstall([WHISPER], environment);
  const isSurelyPackaged = packageManager(environment) === 'brew';
  throw new Failure('failed', 'Dictation needs whisper.cpp.', {
    cure: isSurelyPackaged ? cure : `${cure} If there is no such package, ${build}`,
  });
}

export function findSpeaker(own: string | undefined, environment: Environment, platform = process.platform): Program {
  if (own) return ownProgram('speaker', own);
  const [found] = installed([...(platform === 'darwin' ? MAC_SPEAKERS : []), ...LINUX_SPEAKERS], environment);
  if (found) return found;
  const cure = howToInstall([{ name: 'espeak-ng' }], environment, platform);
  throw new Failure('failed', '/speak needs a program that speaks, such as espeak-ng.', { cure });
}

/** Such a program says last what went wrong, unless its usage follows. */
export function complaintOf({ status, stderr }: Ended): string {
  const last = /^error: .*/m.exec(stderr)?.[0] ?? stderr.trim().split('\n').at(-1);
  return last ? clip(oneLine(last), 160) : status === undefined ? 'it was killed' : `exit code ${status}`;
}

function ownProgram(setting: string, line: string): Program {
  return { name: `voice.${setting}`, command: ['/bin/sh', '-c', line] };
}

function installed(lines: string[], environment: Environment): Program[] {
  return lines.flatMap((line) => {
    const [name = '', ...args] = line.split(' ');
    const file = findProgram(name, environment);
    return file ? { name, command: [file, ...args] } : [];
  });
}
