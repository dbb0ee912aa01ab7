import type { WebCapabilities } from '../../registry/capabilities/web.js';
import type { CallScope } from './call-scope.js';

export function capabilities(_: CallScope): WebCapabilities {
  return {};
}
