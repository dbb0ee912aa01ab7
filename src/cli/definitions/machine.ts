import type { Definer } from './definition.js';

export function defineMachineCommands(_: Definer): void {}
