import { MAX_REPLY_CHARACTERS, tooLong } from '../../stream/limits.js';

/** A call whose arguments come as pieces of JSON text. A few servers send them as an object, `whole`. */
export interface OpenCall {
  name: string;
  json: string;
  whole?: unknown;
}

/** The text is left for the reply's parser to read, repair or refuse. */
export function callOf({ name, json, whole }: OpenCall): { name: string; args: unknown } {
  return { name, args: json.trim() ? json : (whole ?? {}) };
}

export function addArguments(call: OpenCall, piece: string): void {
  call.json += piece;
  if (call.json.length > MAX_REPLY_CHARACTERS) throw tooLong();
}
