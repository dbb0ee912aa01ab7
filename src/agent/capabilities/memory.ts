import type { MemoryCapabilities } from '../../registry/capabilities/memory.js';
import type { CallScope } from './call-scope.js';

export function capabilities(_: CallScope): MemoryCapabilities {
  return {};
}
