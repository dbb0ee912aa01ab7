// V8's compiled code for one command, in one file: a line of JSON, then the data of each chunk that the line lists.
const fs = require('node:fs');
const { dirname, isAbsolute, join } = require('node:path');

const VERSION = 1;
/** The commands that people wait for. `uninstall` above all must leave nothing behind. */
const CACHED = ['open', 'drive', 'ask', 'cmd', 'fix', 'check', 'init'];
const RUNTIME = `${process.version}-${process.arch}`;

/** The data by chunk. A file that is absent, damaged or of another build reads as empty. */
function readCodeCache(path, build) {
  const chunks = new Map();
  try {
    const file = fs.readFileSync(path);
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
function writeCodeCache(path, build, chunks) {
  const sizes = [...chunks].map(([name, data]) => [name, data.length]);
  const header = Buffer.from(`${JSON.stringify({ version: VERSION, build, sizes })}\n`);
  const draft = `${path}.${process.pid}`;
  try {
    fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    fs.writeFileSync(draft, Buffer.concat([header, ...chunks.values()]), { mode: 0o600, flush: true });
    fs.renameSync(draft, path);
  } catch {
    if (fs.existsSync(draft)) fs.rmSync(draft, { force: true });
  }
}

/** Beside the bundle for its owner, and in their own cache folder for anyone else. Undefined for no cache. */
function codeCachePath(dist, command) {
  if (!CACHED.includes(command)) return undefined;
  const name = `${command}-${RUNTIME}.v8`;
  if (ownsWritable(dist)) return join(dist, name);
  const { XDG_CACHE_HOME = '', HOME = '' } = process.env;
  const base = isAbsolute(XDG_CACHE_HOME) ? XDG_CACHE_HOME : join(HOME, '.cache');
  // sudo may keep HOME, and root must neither run code from there nor leave its files there.
  const isOwn = isAbsolute(base) && ownsWritable(fs.existsSync(base) ? base : dirname(base));
  return isOwn ? join(base, 'panemate/code', name) : undefined;
}

function ownsWritable(folder) {
  try {
    fs.accessSync(folder, fs.constants.W_OK);
    return fs.statSync(folder).uid === process.getuid();
  } catch {
    return false;
  }
}

module.exports = { codeCachePath, readCodeCache, writeCodeCache };
