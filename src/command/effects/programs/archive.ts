import { plainWord } from '../../syntax/word.js';
import { type Call, followed, knownFlags, pathsIn, unfollowed } from '../call.js';
import { Unknowable } from '../disk.js';
import { onlyReads } from './only-reads.js';
import { writeTo } from './write.js';

/** `gzip` and `gunzip`. */
export function gzip(call: Call): void {
  const read = knownFlags(call, {
    switches: '-c -d -f -k -l -q -t -v -1 -2 -3 -4 -5 -6 -7 -8 -9 --stdout --decompress --force --keep --best --fast',
  });
  if (read.has('-c -l -t --stdout')) return;
  const { plan } = call;
  const unpacks = call.program === 'gunzip' || read.has('-d --decompress');
  for (const operand of pathsIn(read.operands).filter((name) => name !== '-')) {
    if (unpacks && !/[^/]\.gz$/.test(operand)) throw new Unknowable(`what ${operand} unpacks to is unknown`);
    const source = followed(call, operand);
    if (plan.disk.kindAt(source) !== 'file' && !plan.disk.isGuess(source)) continue;
    const result = unfollowed(call, unpacks ? operand.slice(0, -'.gz'.length) : `${operand}.gz`);
    plan.say(plan.disk.kindAt(result) === 'absent' ? 'creates' : 'overwrites', result);
    plan.replace(result, 'file');
    if (!read.has('-k --keep')) plan.replace(unfollowed(call, operand), 'absent');
  }
}

/** Only the making of an archive: what one unpacks to is not in the line. */
export async function tar(call: Call): Promise<void> {
  if (call.environment.TAR_OPTIONS) throw new Unknowable('TAR_OPTIONS is set');
  if (await onlyReads(call)) return;
  const args = call.args.map((arg, index) =>
    index === 0 && /^[a-zJ]*f$/.test(arg.text) ? plainWord(`-${arg.text}`) : arg,
  );
  const read = knownFlags(
    { ...call, args },
    { values: '-f -C --file --exclude', switches: '-c -z -j -J -p -v --create --gzip --verbose' },
  );
  const archives = pathsIn(read.valuesOf('-f --file'));
  // To GNU tar, `host:file` is on another machine.
  if (!read.has('-c --create') || archives.length === 0 || archives.some((name) => name.includes(':'))) {
    throw new Unknowable('where this tar writes is unknown');
  }
  for (const archive of archives) if (archive !== '-') writeTo(call, archive, 'overwrites');
}
