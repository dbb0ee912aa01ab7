import '../tools/built-in.js';

export * from './session/extensions/public-api.js';
