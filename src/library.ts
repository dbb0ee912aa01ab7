// What a program gets from `panemate`. Its types come from index.ts, which leaves out the features and their packages.
import '../tools/built-in.js';
import './session/features.js';

export * from './index.js';
