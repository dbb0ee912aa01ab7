#!/usr/bin/env node
import { existsSync } from 'node:fs';

// An install from git has no bundle until its first run.
if (!existsSync(new URL('../dist/main.js', import.meta.url))) await import('../scripts/first-build.js');
await import('../dist/main.js');
