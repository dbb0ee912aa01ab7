import '../tools/built-in.js';

export * from './cli/public-api.js';
