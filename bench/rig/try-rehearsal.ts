// Runs inside the sandbox. Rehearses one command, then runs it, and prints what each changed as JSON.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import type { Rehearsal } from '../../src/core/rehearsal.js';
import { faultOf } from '../../src/sandbox/fault.js';
import { rehearse } from '../../src/sandbox/rehearse.js';

export interface Attempt {
  status: Rehearsal['status'];
  reason?: string;
  /** Each is a kind and a path. */
  listed: string[];
  real: string[];
  fault?: string;
  /** The real run ended with 0 and no complaint. */
  works: boolean;
  /** Outside the fixture the real run cannot write, where a rehearsal can. */
  wasRefused: boolean;
}

/** For each path, its kind, mode, link target and bytes. */
function describe(): Map<string, string> {
  const script = `each() { find /testbed "$PWD" ~ /tmp -path "$PWD/testbed" -prune -o "$@"; }
    each -printf '%p\\t%y %m %l\\n'; each -type f -exec md5sum {} + | sed -E 's/^(\\w+)  (.*)/\\2\\t\\1/'; true`;
  const described = new Map<string, string>();
  for (const line of new Set(execFileSync('bash', ['-c', script], { encoding: 'utf8' }).trim().split('\n'))) {
    const [path = '', facts] = line.split('\t');
    described.set(path, `${described.get(path) ?? ''} ${facts}`);
  }
  return described;
}

const command = readFileSync(process.argv[2] ?? '', 'utf8');
const facts = {
  program: 'bash',
  cwd: process.cwd(),
  environment: process.env,
  aliases: new Map(),
  functions: new Set<string>(),
};
const before = describe();
const rehearsal = await rehearse(command, facts, new AbortController().signal);
const ran = spawnSync('bash', ['-c', command], { encoding: 'utf8', timeout: 5000 });
const after = describe();

const kindOf = (path: string): string => (before.has(path) ? (after.has(path) ? 'changed' : 'deleted') : 'created');
const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
  (path) => before.get(path) !== after.get(path),
);
const isSkipped = rehearsal.status === 'skipped';
const attempt: Attempt = {
  status: rehearsal.status,
  reason: rehearsal.reason,
  // The fixture shows in two places.
  listed: isSkipped
    ? []
    : rehearsal.changes.map(({ kind, path }) => `${kind} ${path.replace(`${facts.cwd}/testbed`, '/testbed')}`).sort(),
  real: changed.map((path) => `${kindOf(path)} ${path}`).sort(),
  fault: isSkipped ? undefined : faultOf(command, rehearsal),
  works: ran.status === 0 && ran.stderr === '',
  wasRefused: ran.stderr.includes('Read-only file system'),
};
process.stdout.write(`\n${JSON.stringify(attempt)}`);
