// Loaded into a panemate process, it kills that at its KILL_AT-th change to a file under the home folder.
const fs = require('node:fs');

let left = Number(process.env.KILL_AT);
for (const name of ['writeFileSync', 'renameSync', 'unlinkSync', 'mkdirSync', 'rmdirSync', 'chmodSync', 'linkSync']) {
  const real = fs[name];
  fs[name] = (path, ...rest) => {
    if (String(path).startsWith(`${process.env.HOME}/`) && --left === 0) {
      // A write is cut short in its middle.
      if (name === 'writeFileSync') real(path, rest[0].subarray(0, 1), rest[1]);
      process.kill(process.pid, 'SIGKILL');
    }
    return real(path, ...rest);
  };
}
require('node:module').syncBuiltinESMExports();
