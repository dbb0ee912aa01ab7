import type { Adviser } from '../adviser.js';

export const fileAdvisers: Adviser[] = [];
