export * from './session/extensions/public-api.js';
