import type { Definer } from './definition.js';

export function defineHabitCommands(_: Definer): void {}
