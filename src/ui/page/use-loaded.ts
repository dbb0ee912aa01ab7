import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../core/failure.js';
import { connection, get } from './api.js';
import { useWatched } from './watched.js';

export interface Loaded<Value> {
  /** The last that came, while a newer one is on its way. */
  value?: Value;
  error?: string;
}

/** What a GET gives. It is asked again when `version` changes, and when the server is back. */
export function useLoaded<Value>(path: string | undefined, version?: unknown, delayMs = 0): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value>>({});
  const isOnline = useWatched(connection) === 'online';
  useEffect(() => {
    if (!path || !isOnline) return;
    let isWanted = true;
    const load = (): Promise<unknown> =>
      get<Value>(path).then(
        (value) => isWanted && setLoaded({ value }),
        (error) => isWanted && connection.value === 'online' && setLoaded({ error: messageOf(error) }),
      );
    const timer = setTimeout(load, delayMs);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [path, version, isOnline, delayMs]);
  return loaded;
}
