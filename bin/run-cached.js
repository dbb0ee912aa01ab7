const { readFileSync } = require('node:fs');
const { dirname } = require('node:path');
const { Script } = require('node:vm');
const { codeCachePath, readCodeCache, writeCodeCache } = require('./code-cache.js');

/** By then the start is over, and V8 has not yet dropped the code that ran only once. */
const SAVE_AFTER_MS = 2000;

/** Runs the bundle as `require` would, but with the code that V8 compiled on an earlier run of the same command. */
function runCached(main, command) {
  const folder = dirname(main);
  const modules = new Map();
  const standIns = new Map();
  const scripts = new Map();
  let timer;

  const mainSource = readFileSync(main, 'utf8');
  // V8 compares only the length of the source, so the build's digest, its first line, must match too.
  const build = mainSource.slice(0, mainSource.indexOf('\n'));
  const cachePath = codeCachePath(folder, command);
  const cached = cachePath ? readCodeCache(cachePath, build) : new Map();

  function save() {
    clearTimeout(timer);
    timer = undefined;
    process.off('exit', save);
    for (const [name, script] of scripts) cached.set(name, script.createCachedData());
    writeCodeCache(cachePath, build, cached);
  }

  function load(name, path, source) {
    const wrapped = `(function (exports, require, module, __filename) {${source}\n})`;
    const script = new Script(wrapped, { filename: path, cachedData: cached.get(name) });
    scripts.set(name, script);
    if (cachePath && script.cachedDataRejected !== false && !timer) {
      timer = setTimeout(save, SAVE_AFTER_MS).unref();
      process.on('exit', save);
    }
    const module = { exports: {} };
    script.runInThisContext()(module.exports, requireChunk, module, path);
    modules.set(name, module.exports);
    return module.exports;
  }

  function requireChunk(name) {
    // commander asks for it as it loads, for a kind of subcommand that panemate does not have.
    if (name === 'node:child_process') return onFirstUse(() => require(name));
    if (!name.startsWith('./')) return require(name);
    if (modules.has(name)) return modules.get(name);
    const path = folder + name.slice(1);
    return load(name, path, readFileSync(path, 'utf8'));
  }

  // A start asks for hundreds of these, and a new prototype is slow to make.
  requireChunk.later = (name) => {
    if (!modules.has(name) && !standIns.has(name))
      standIns.set(
        name,
        onFirstUse(() => requireChunk(name)),
      );
    return modules.get(name) ?? standIns.get(name);
  };
  load('main', main, mainSource);
}

/** Stands in for a module's exports. It loads them when one is first read, and is a plain object from then on. */
function onFirstUse(load) {
  const get = (_, key, standIn) => Object.setPrototypeOf(standIn, load())[key];
  return Object.create(new Proxy({}, { get }));
}

module.exports = { runCached };
