#!/usr/bin/env node
import { loadBundle } from '../scripts/load-bundle.js';

await loadBundle('main');
