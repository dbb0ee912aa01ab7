import { printable } from '../privacy/control-characters.js';

const MAX_QUOTED = 300;

/** Every server, and every version of Ollama, words this differently. */
export const OVERFLOW =
  /exceeds?\b.{0,80}\bcontext|context[ _](?:length|size|window).{0,80}exceed|maximum context length|(?:prompt|input) (?:is )?(?:too long|longer than)|token count.{0,40}exceeds|tokens to keep from|keep the first \d+ tokens|n_keep.{0,20}n_ctx|reached context length/i;

/** As behind a proxy that inspects TLS. */
const UNKNOWN_AUTHORITY = 'its certificate is from an unknown authority, whose own goes in NODE_EXTRA_CA_CERTS';

export const NETWORK_CAUSES: Readonly<Record<string, string>> = {
  ECONNREFUSED: 'the connection was refused',
  ENOTFOUND: 'there is no such host',
  EAI_AGAIN: 'its name could not be looked up',
  EHOSTUNREACH: 'there is no route to it',
  ENETUNREACH: 'there is no route to it',
  ETIMEDOUT: 'it does not answer',
  UND_ERR_CONNECT_TIMEOUT: 'it does not answer',
  UND_ERR_HEADERS_TIMEOUT: 'it was silent for five minutes',
  UND_ERR_SOCKET: 'it closed the connection',
  SELF_SIGNED_CERT_IN_CHAIN: UNKNOWN_AUTHORITY,
  DEPTH_ZERO_SELF_SIGNED_CERT: UNKNOWN_AUTHORITY,
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: UNKNOWN_AUTHORITY,
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: UNKNOWN_AUTHORITY,
  EPROTO: 'it does not speak HTTPS',
};

/** A server's own words, as one short line that is safe to print. */
export function quoted(text: string): string {
  const line = printable(text).replace(/\s+/g, ' ').trim().replace(/\.$/, '');
  return line.length > MAX_QUOTED ? `${line.slice(0, MAX_QUOTED)}…` : line;
}
