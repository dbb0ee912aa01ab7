import type { Definer } from './definition.js';

export function defineModelCommands(_: Definer): void {}
