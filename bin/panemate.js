#!/usr/bin/env node
// This folder is CommonJS, because Node's loader of ES modules is slow to start.
const { existsSync } = require('node:fs');
const { join } = require('node:path');
const { runCached } = require('./run-cached.js');

const main = join(__dirname, '../dist/main.cjs');
const command = /^[a-z]{1,12}$/.test(process.argv[2] ?? '') ? process.argv[2] : 'open';

if (existsSync(main)) runCached(main, command);
else
  void import('../scripts/load-bundle.js')
    .then(({ buildOrExplain }) => buildOrExplain())
    .then(() => runCached(main, command));
