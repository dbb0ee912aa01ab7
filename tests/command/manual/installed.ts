import { chmodSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { scratchFolder } from '../../support/home.js';
import { lacking, which } from '../../support/programs.js';

const page = (name, synopsis, body) =>
  `.TH X 1\n.SH NAME\n${name} \\- handle crates\n.SH SYNOPSIS\n${synopsis}\n.SH OPTIONS\n${body}`;

const OPTIONS = String.raw`.ds = \-\^\-
.TP
\fB\-a\fR, \fB\-\-all\fR
take hidden crates too
.TP
\fB\-o\fR, \fB\-\-output\fR=\fIFILE\fR
write to FILE \(em not the screen \" a comment
.TP
.B \-\-[no\-]color
paint the labels
.TP
\fB\-f\fR\fIformat\fR
choose a layout
.TP
.B \*=dry\-run
change nothing
`;

const MDOC = `.Dd May 1, 2020
.Sh NAME
.Nm barrel
.Nd roll barrels
.Sh SYNOPSIS
.Nm
.Op Fl qv
.Op Fl n Ar count
.Ar
.Sh DESCRIPTION
.Bl -tag -width Ds
.It Fl n Ar count
Roll
.Ar count
times.
.It Fl q
Be quiet.
.El
`;

const PAGES = {
  'crate.1.gz': gzipSync(page('crate', 'crate [OPTION]... [FILE]...', OPTIONS)),
  'uncrate.1': '.so man1/crate.1\n',
  'barrel.1': MDOC,
  'depot.1': page('depot', 'depot [OPTION] <command> [<args>]', OPTIONS),
  'depot-ship.1': page('depot-ship', 'depot ship [OPTION]', '.TP\n\\-\\-air\nfly\n.TP\n\\-\\-sea\nsail\n'),
  'pallet.1': page('pallet', 'pallet [OPTION]', `Only the most useful options are listed.\n${OPTIONS}`),
  'loop.1': '.so man1/loop.1\n',
  'torn.1.gz': 'not gzip',
  'loud.1': page('loud', 'loud \x1b]0;title\x07\x1b[2J', OPTIONS),
};
const PROGRAMS = ['crate', 'uncrate', 'barrel', 'depot', 'pallet', 'torn', 'pageless', 'python3', 'sudo', 'ls', 'cat'];
/** Its text names a long flag and a letter that the pages omit. */
const SCRIPT = '#!/bin/sh\n: > "${0%/*}/../ran" # "ao:f:m" "qvn:" --secret\n';

/** A prefix with programs and their pages. A program that is run leaves a file named `ran` in it. */
export function installed(program = 'bash', files = {}) {
  const root = scratchFolder({
    ...Object.fromEntries(Object.entries(PAGES).map(([name, text]) => [`share/man/man1/${name}`, text])),
    ...Object.fromEntries(PROGRAMS.map((name) => [`bin/${name}`, SCRIPT])),
    ...Object.fromEntries(Object.entries(files).map(([name, text]) => [`work/${name}`, text])),
  });
  for (const name of PROGRAMS) chmodSync(join(root, 'bin', name), 0o755);
  const cwd = join(root, 'work');
  mkdirSync(cwd, { recursive: true });
  const environment = { PATH: join(root, 'bin'), MANPATH: join(root, 'share/man'), HOME: cwd, SHELL: which(program) };
  return { root, facts: { program, cwd, environment, aliases: new Map(), functions: new Set() } };
}

export function lacksSystemPages() {
  const has = (name) => ['.1', '.1.gz'].some((end) => existsSync(`/usr/share/man/man1/${name}${end}`));
  return lacking('a manual page of ls, find, grep or tar', ['ls', 'find', 'grep', 'tar'].every(has));
}
