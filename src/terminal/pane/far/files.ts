import { posix } from 'node:path';
import { Failure } from '../../../core/failure.js';
import type { FarFile, FarFiles, FarWrite } from '../../../core/shell.js';
import { printable } from '../../../privacy/control-characters.js';
import { quotePosix } from '../../subprocess/quoting.js';
import { type FarLink, octal } from './link.js';

const MAX_MB = 1;
const MAX_BYTES = MAX_MB * 2 ** 20;
/** Each is answered before the next is typed. */
const CHUNK_BYTES = 8192;

const OBSTACLES: Record<string, string> = {
  folder: 'is a folder. Name a file in it.',
  special: 'is not an ordinary file, so it is not read.',
  denied: 'cannot be read: permission is denied.',
};

/** Files behind a relay, by way of the tools that POSIX requires. */
export class LinkedFiles implements FarFiles {
  private readonly link: FarLink;
  private readonly done = new Map<string, 'read' | 'wrote'>();

  constructor(link: FarLink) {
    this.link = link;
  }

  /** For the screen of that host. */
  get summary(): string {
    const steps = [...this.done].map(([path, verb]) => `${verb} ${printable(path)}`);
    return steps.length > 0 ? `[panemate ${steps.join(', ')}]` : '';
  }

  async read(name: string): Promise<FarFile> {
    const inHome = /^(?:~|\$HOME)(?=\/|$)/.exec(name)?.[0];
    const start = inHome ? '$HOME' : name.startsWith('/') ? '' : '$PWD/';
    const { status, output } = await this.link.run(`f=${start}${quotePosix(name.slice(inHome?.length))}
      r=$(readlink -f "$f" 2>/dev/null) || r=$f
      p=$r; while [ -n "$p" ] && [ ! -e "$p" ]; do p=\${p%/*}; done
      if [ -d "$r" ]; then k=folder; elif [ -f "$r" ]; then k=file; [ -r "$r" ] || k=denied
      elif [ -e "$r" ]; then k=special; elif [ -d "$p/" ] && [ ! -x "$p/" ]; then k=denied; else k=absent; fi
      w=; [ -w "\${p:-/}" ] && w=yes
      printf '%s\\0' $k "$w" "$(id -un)@$(uname -n)" "$HOME" "$f" "$r"
      [ $k != file ] || head -c ${MAX_BYTES + 1} "$r"`);
    const [kind = '', writable, login = '', home = '', named = '', path = ''] = output.toString().split('\0', 6);
    if (OBSTACLES[kind]) throw new Failure('failed', `${name} ${OBSTACLES[kind]}`, { path: name });
    const bytes = output.subarray([1, 2, 3, 4, 5, 6].reduce((at) => output.indexOf(0, at) + 1, 0));
    if (status !== 0) throw new Failure('failed', `Cannot read ${name}: ${lastLine(bytes)}`, { path: name });
    if (bytes.length > MAX_BYTES) {
      const cure = 'Use a command such as tail, grep or sed.';
      throw new Failure('failed', `${name} is over ${MAX_MB} MB, the limit on another host. ${cure}`, { path: name });
    }
    if (kind === 'file') this.done.set(path, 'read');
    const file = { named: posix.normalize(named), path: posix.normalize(path), home, login };
    return { ...file, isWritable: Boolean(writable), bytes: kind === 'file' ? bytes : undefined };
  }

  /** Each new text is built and read back in a private folder, before any file is touched. */
  async write(writes: FarWrite[]): Promise<void> {
    await this.prepare('mkdir -m 700 "$d"');
    for (const [index, write] of writes.entries()) await this.stage(write, index);
    const steps = writes.map(({ file }, index) => {
      const path = quotePosix(file.path);
      // Writing in place keeps the owner, the mode and every link.
      return file.bytes
        ? {
            put: `cat "$d/new${index}" >${path}`,
            back: `cmp -s "$d/old${index}" ${path} || cat "$d/old${index}" >${path}`,
          }
        : {
            put: `mkdir -p ${quotePosix(posix.dirname(file.path))} && cat "$d/new${index}" >${path}`,
            back: `rm -f ${path}`,
          };
    });
    const script = steps.map(({ put }, index) => {
      const back = steps.slice(0, index + 1).map((step) => `{ ${step.back}; } 2>/dev/null || k=yes`);
      return `${put} || { k=; ${back.join('; ')}; [ -z "$k" ] && exit 1; mv "$d" "$d.kept"; echo "$d.kept"; exit 2; }`;
    });
    const { status, output } = await this.link
      .run(`trap '' 1 2\n${script.join('\n')}`, true)
      .catch((cause: unknown) => {
        throw new Failure('failed', 'The connection failed during the write. Read the file to see what it holds.', {
          cause,
        });
      });
    if (status === 1) throw new Failure('failed', `The write failed, and no file was changed: ${lastLine(output)}`);
    if (status !== 0)
      throw new Failure('failed', `The write failed halfway. The old text is kept in ${lastLine(output)}.`);
    for (const { file } of writes) this.done.set(file.path, 'wrote');
  }

  /** Only what differs is sent. */
  private async stage({ file: { path, bytes: old = Buffer.alloc(0) }, bytes }: FarWrite, index: number): Promise<void> {
    if (bytes.length > MAX_BYTES)
      throw new Failure('failed', `${path} would be over ${MAX_MB} MB, the limit on another host.`);
    const [copy, next] = [`"$d/old${index}"`, `"$d/new${index}"`];
    const shortest = Math.min(old.length, bytes.length);
    let [head, tail] = [0, 0];
    while (head < shortest && old[head] === bytes[head]) head++;
    while (head + tail < shortest && old.at(-tail - 1) === bytes.at(-tail - 1)) tail++;
    await this.prepare(
      `${old.length > 0 ? `cat ${quotePosix(path)}` : 'true'} >${copy} && ${head > 0 ? `head -c ${head} ${copy}` : 'true'} >${next}`,
    );
    for (let at = head; at < bytes.length - tail; at += CHUNK_BYTES) {
      const chunk = bytes.toString('latin1', at, Math.min(at + CHUNK_BYTES, bytes.length - tail));
      await this.prepare(`printf %b '${chunk.replace(/[^\n -~]|['\\]/g, octal)}' >>${next}`);
    }
    const built = await this.prepare(`tail -c +${old.length - tail + 1} ${copy} >>${next} && cat ${next}`);
    if (!built.equals(bytes))
      throw new Failure('failed', `The new text of ${path} did not arrive whole, so no file was changed.`);
  }

  private async prepare(script: string): Promise<Buffer> {
    const { status, output } = await this.link.run(script);
    if (status === 0) return output;
    throw new Failure('failed', `No file was changed, since no copy could be made on that host: ${lastLine(output)}`);
  }
}

function lastLine(output: Buffer): string {
  return output.toString().trimEnd().split('\n').at(-1)?.slice(-200) ?? '';
}
