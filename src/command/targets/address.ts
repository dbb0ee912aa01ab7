/** Where a connection string leads. It never holds the user or the password. */
export interface Address {
  scheme?: string;
  host?: string;
  port?: string;
  database?: string;
  service?: string;
}

const SCHEME = /^(?:jdbc:)?([a-z][\w-]*)(?:\+\w+)?:\/\//i;
const PAIR = /(\w+)\s*=\s*('(?:\\.|[^'\\])*'?|\S*)/g;
const HOSTS = /^(?:[\w.%\0-]*|\[[\da-f:]+\])(?::[\d\0]+)?(?:,[\w.-]+(?::\d+)?)*$/i;

/** A URL, or libpq's `host=a dbname=b`. Undefined for any other text. */
export function parseAddress(text: string | undefined): Address | undefined {
  const [start, scheme] = SCHEME.exec(text ?? '') ?? [];
  if (text && start) return { scheme, ...parseUrl(text.slice(start.length)) };
  if (!text?.includes('=')) return undefined;
  return ofPairs([...text.matchAll(PAIR)].map(([, key = '', value = '']) => [key, value.replace(/^'|'$/g, '')]));
}

export function hostOf(text: string | undefined): string | undefined {
  return text && parseUrl(text.replace(SCHEME, '')).host;
}

/** By hand, since people leave `@`, `/` and `#` in a password unescaped, and `URL` then takes a part of it for the host. */
function parseUrl(rest: string): Address {
  const queryAt = rest.search(/[?;]\w+=/);
  const [front, query] = queryAt < 0 ? [rest, ''] : [rest.slice(0, queryAt), rest.slice(queryAt + 1)];
  const [hosts = '', database] = front.slice(front.lastIndexOf('@') + 1).split('/');
  // What looked like a query may be the middle of a password.
  const isCutShort = !front.includes('@') && front.includes(':') && /^[^&;]*@[^&;]*\//.test(query);
  if (isCutShort || !HOSTS.test(hosts)) return { host: '\0' };
  const [, host, port] = /^([^,]*?)(?::([\d\0]+))?(?:,|$)/.exec(hosts) ?? [];
  const given = ofPairs(query.split(/[&;]/).map((pair) => pair.split('=')));
  return {
    host: given.host ?? (host || undefined),
    port: given.port ?? port,
    database: given.database ?? (database || undefined),
    service: given.service,
  };
}

function ofPairs(pairs: string[][]): Address {
  const { host, hostaddr, port, dbname, service } = Object.fromEntries(pairs);
  return { host: host ?? hostaddr, port, database: dbname, service };
}
