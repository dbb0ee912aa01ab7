import { parse } from 'yaml';
import { UNKNOWN } from './situation.js';

export interface Kubeconfig {
  'current-context'?: unknown;
  contexts?: { name?: unknown; context?: { cluster?: unknown; namespace?: unknown } }[];
  clusters?: { name?: unknown; cluster?: { server?: unknown } }[];
}

/** kubectl may make more of a damaged file than this does, so it could name any context. */
const UNREADABLE = { 'current-context': UNKNOWN };

export function parseKubeconfig(text: string): Kubeconfig {
  try {
    const file: Kubeconfig = parse(text, { uniqueKeys: false, logLevel: 'error' }) ?? {};
    return [file.contexts, file.clusters].every((list) => Array.isArray(list ?? [])) ? file : UNREADABLE;
  } catch {
    return UNREADABLE;
  }
}
