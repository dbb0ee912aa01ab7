#!/usr/bin/env node
// This folder is CommonJS, because Node's loader of ES modules is slow to start.
const { existsSync } = require('node:fs');
const { join } = require('node:path');
const { runCached } = require('./run-cached.js');

// A newer Node warns of what the bundled packages use, such as url.parse. No user can mend that, and it garbles the pane.
process.noDeprecation = true;

const main = join(__dirname, '../dist/main.cjs');
const [, , first = '-'] = process.argv;
const run = () => runCached(main, first.startsWith('-') ? 'open' : first);

if (existsSync(main)) run();
else void import('../scripts/load-bundle.js').then(({ buildOrExplain }) => buildOrExplain()).then(run);
