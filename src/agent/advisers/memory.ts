import type { Adviser } from '../adviser.js';

export const memoryAdvisers: Adviser[] = [];
