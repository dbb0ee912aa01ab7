import { inspectSed } from '../../risk/scripts/sed.js';
import { type Argument, type Call, followed, knownFlags, pathsIn, single, unfollowed } from '../call.js';
import { Unknowable, UnknownProgram } from '../disk.js';

const SED_SWITCHES = '-n -E -r -s -u -z --quiet --silent --regexp-extended --separate --null-data --posix';
/** One substitution that holds no code, and uses no variable but its own groups. */
const PERL_SUBSTITUTION = /^s([/|#,!])(?:(?:\\.|(?!\1)[^\\])*\1){2}[gimsx]*;?$/;
const PERL_CODE = /\(\?\??\{|\(\*\{|@|\$(?![\d&/|#,!)]|\{\d+\})|\$[\d&]+[[{-]/;

export function sed(call: Call): void {
  // BSD takes the next word as the suffix of the backup, and GNU only what is attached.
  const read = knownFlags(
    call,
    call.isBsd
      ? { values: '-e -i -I', switches: SED_SWITCHES }
      : { values: '-e --expression', attached: '-i', switches: `${SED_SWITCHES} --in-place --follow-symlinks` },
  );
  const given = read.valuesOf('-e --expression');
  const script = (given.length > 0 ? given : read.operands.slice(0, 1)).map(single).join('\n');
  const { writes, runs, unproven } = inspectSed(script);
  if (unproven || writes.length + runs.length > 0)
    call.plan.obstacles.push('its sed script may write other files or run commands');
  if (!read.has('-i -I --in-place')) return;
  const suffix = read.valuesOf('-i -I --in-place').map(single);
  editInPlace(call, read.operands.slice(given.length > 0 ? 0 : 1), suffix, read.has('--follow-symlinks'));
}

export function perl(call: Call): void {
  const read = knownFlags(call, { values: '-e', attached: '-i', switches: '-p -w', stopAtOperand: true });
  const scripts = read.valuesOf('-e').map(single);
  const isPlain =
    scripts.length === 1 && scripts.every((text) => PERL_SUBSTITUTION.test(text) && !PERL_CODE.test(text));
  // perl reads a name such as `>x` or `ls |` as an order.
  if (!isPlain || read.operands.some(({ text }) => /^[\s<>|+]|[\s|]$/.test(text))) {
    throw new UnknownProgram('perl');
  }
  if (read.has('-i')) editInPlace(call, read.operands, read.valuesOf('-i').map(single), false);
}

function editInPlace(call: Call, files: Argument[], suffixes: string[], followsLinks: boolean): void {
  const { plan } = call;
  if (suffixes.some((suffix) => /[*/\s]/.test(suffix))) throw new Unknowable('where its backups go is unknown');
  for (const file of pathsIn(files)) {
    const path = (followsLinks ? followed : unfollowed)(call, file);
    const kind = plan.disk.kindAt(path);
    if (!plan.disk.isGuess(path) && (kind === 'absent' || kind === 'folder')) continue;
    plan.say('edits', path);
    plan.replace(path, 'file');
    for (const backup of suffixes.filter(Boolean).map((suffix) => path + suffix)) {
      plan.say(plan.disk.kindAt(backup) === 'absent' ? 'creates' : 'overwrites', backup);
      plan.replace(backup, { copyOf: path });
    }
  }
}
