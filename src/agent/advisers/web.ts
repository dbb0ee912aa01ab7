import type { Adviser } from '../adviser.js';

export const webAdvisers: Adviser[] = [];
