import type { Definer } from './definition.js';

export function defineChatCommands(_: Definer): void {}
