// V8's compiled code for one command, in one file: a line of JSON, then the data of each chunk that the line lists.
const fs = require('node:fs');
const { isAbsolute, join } = require('node:path');

const VERSION = 1;
const RUNTIME = `${process.version}-${process.arch}`;

/** The data by chunk. A file that is absent, damaged or of another build reads as empty. */
function readCodeCache(dist, command, build) {
  const chunks = new Map();
  try {
    const file = fs.readFileSync(pathOf(dist, command));
    let start = file.indexOf('\n') + 1;
    const header = JSON.parse(file.toString('utf8', 0, start));
    if (header.version !== VERSION || header.build !== build) return chunks;
    for (const [name, size] of header.sizes) {
      chunks.set(name, file.subarray(start, start + size));
      start += size;
    }
    return start === file.length ? chunks : new Map();
  } catch {
    return new Map();
  }
}

/** Whole or not at all, since V8 trusts the data. A failure costs only speed. */
function writeCodeCache(dist, command, build, chunks) {
  const sizes = [...chunks].map(([name, data]) => [name, data.length]);
  const header = Buffer.from(`${JSON.stringify({ version: VERSION, build, sizes })}\n`);
  let draft;
  try {
    const path = pathOf(dist, command);
    const isShipped = path.startsWith(dist);
    draft = `${path}.${process.pid}`;
    fs.mkdirSync(join(path, '..'), { recursive: true, mode: isShipped ? 0o755 : 0o700 });
    fs.writeFileSync(draft, Buffer.concat([header, ...chunks.values()]), {
      mode: isShipped ? 0o644 : 0o600,
      flush: true,
    });
    fs.renameSync(draft, path);
  } catch {
    if (draft && fs.existsSync(draft)) fs.rmSync(draft, { force: true });
  }
}

/** Beside the bundle for its owner, and in their own cache folder for anyone else. */
function pathOf(dist, command) {
  const name = `${command}-${RUNTIME}.v8`;
  if (ownsWritable(dist)) return join(dist, name);
  const { XDG_CACHE_HOME = '', HOME = '' } = process.env;
  const base = isAbsolute(XDG_CACHE_HOME) ? XDG_CACHE_HOME : join(HOME, '.cache');
  // sudo may keep HOME, and root must neither run code from there nor leave its files there.
  if (!isAbsolute(base) || !ownsWritable(fs.existsSync(base) ? base : join(base, '..'))) throw new Error('no folder');
  return join(base, 'panemate/code', name);
}

function ownsWritable(folder) {
  try {
    fs.accessSync(folder, fs.constants.W_OK);
    return fs.statSync(folder).uid === process.getuid();
  } catch {
    return false;
  }
}

module.exports = { readCodeCache, writeCodeCache };
