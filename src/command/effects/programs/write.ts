import { dirname } from 'node:path';
import { type Call, followed, knownFlags, pathsIn, single, unfollowed } from '../call.js';
import { Unknowable } from '../disk.js';

const STREAM = /^\/dev\/(null|stdout|stderr|tty|fd\/[12])$/;

/** Opens a file for writing, by way of any links. */
export function writeTo(call: Call, operand: string, verb: 'overwrites' | 'appends to' | 'edits'): void {
  if (STREAM.test(operand)) return;
  const path = followed(call, operand);
  if (path === '/dev/null') return;
  const kind = call.plan.disk.kindAt(path);
  if (kind !== 'folder') call.plan.say(kind === 'absent' ? 'creates' : verb, path);
  call.plan.write(path);
}

export function tee(call: Call): void {
  const read = knownFlags(call, { switches: '-a -i -p --append --ignore-interrupts' });
  for (const path of pathsIn(read.operands)) writeTo(call, path, read.has('-a --append') ? 'appends to' : 'overwrites');
}

export function truncate(call: Call): void {
  const read = knownFlags(call, { values: '-s -r --size --reference', switches: '-c -o --no-create --io-blocks' });
  for (const path of pathsIn(read.operands)) writeTo(call, path, 'overwrites');
}

export function dd(call: Call): void {
  for (const { text } of knownFlags(call, {}).operands) {
    if (/^of=./s.test(text)) writeTo(call, text.slice('of='.length), 'overwrites');
  }
}

export function sort(call: Call): void {
  const read = knownFlags(call, {
    values: '-o -k -t -S --output --key --field-separator',
    switches: `-b -c -d -f -g -h -i -m -M -n -r -R -s -u -V -z --reverse --unique --numeric-sort --human-numeric-sort
      --version-sort --ignore-case --stable`,
  });
  for (const path of pathsIn(read.valuesOf('-o --output'))) writeTo(call, path, 'overwrites');
}

export function uniq(call: Call): void {
  const read = knownFlags(call, { values: '-f -s -w', switches: '-c -d -D -i -u -z --count --repeated --unique' });
  const output = single(read.operands[1]);
  if (output) writeTo(call, output, 'overwrites');
}

export function touch(call: Call): void {
  const read = knownFlags(call, { values: '-d -t -r --date --reference', switches: '-a -m -c --no-create' });
  for (const operand of pathsIn(read.operands)) {
    const path = followed(call, operand);
    if (call.plan.disk.kindAt(path) !== 'absent') {
      call.plan.say('touches', path);
      call.plan.adjust(path, false);
    } else if (read.has('-c --no-create')) call.plan.adjust(path, false);
    else writeTo(call, operand, 'edits');
  }
}

export function mkdir(call: Call): void {
  const read = knownFlags(call, { values: '-m --mode', switches: '-p -v --parents --verbose' });
  const { plan } = call;
  for (const operand of pathsIn(read.operands)) {
    const steps = [operand];
    for (let at = dirname(operand); read.has('-p --parents') && at !== dirname(at); at = dirname(at)) steps.push(at);
    const missing = steps.map((step) => unfollowed(call, step)).filter((path) => plan.disk.kindAt(path) === 'absent');
    if (missing[0]) plan.say('creates', missing[0]);
    for (const path of missing.reverse()) plan.replace(path, 'folder');
  }
}

export function chmod(call: Call): void {
  // A mode such as -x looks like a flag.
  const first = call.args.find(({ text }) => !/^-([Rvcf]+$|-)/.test(text));
  const args = call.args.filter((arg) => arg !== first || !/^-[rwxXst][-+=,rwxXstugoa]*$/.test(arg.text));
  const read = knownFlags(
    { ...call, args },
    { values: '--reference', switches: '-R -v -c -f --recursive --verbose --changes --quiet --silent --preserve-root' },
  );
  const isModeFirst = args.length === call.args.length && !read.has('--reference');
  const mode = isModeFirst ? single(read.operands[0]) : '';
  if (!/^[-+=,0-7rwxXstugoa]*$/.test(mode) || /^[-+=]a/.test(mode)) throw new Unknowable(`${mode} is not a plain mode`);
  const deep = read.has('-R --recursive');
  for (const operand of pathsIn(read.operands.slice(isModeFirst ? 1 : 0))) {
    const path = followed(call, operand);
    if (call.plan.disk.kindAt(path) !== 'absent') call.plan.say('changes the mode of', path, deep);
    call.plan.adjust(path, deep);
  }
}
