/** The part of JSON Schema that tool parameters use. */
export interface JsonSchema {
  type?: string | string[];
  description?: string;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  items?: JsonSchema;
  enum?: unknown[];
  anyOf?: JsonSchema[];
}

/** A tool as a model sees it. */
export interface ToolSpec {
  name: string;
  description: string;
  parameters: JsonSchema;
}

/** A call as the model asked for it, with its name and arguments made canonical. */
export interface RequestedCall {
  name: string;
  args: Record<string, unknown>;
}

export interface ToolCall extends RequestedCall {
  id: string;
}

/** A picture as a user or a tool hands it over. With a `path`, a resumed conversation can read it again. */
export interface GivenPicture {
  name: string;
  /** The bytes of a PNG, JPEG, WebP, GIF, TIFF or AVIF file. */
  data: Uint8Array;
  path?: string;
}

/** A picture as a model gets it. */
export interface Image {
  /** The start of the SHA-256 of the file that it was made from. */
  id: string;
  name: string;
  type: 'image/png' | 'image/jpeg';
  /** In base64. */
  data: string;
  width: number;
  height: number;
}

export const bytesOf = ({ data }: Image): number => Buffer.byteLength(data, 'base64');

/** History in panemate's own form. Each provider adapts it on the way out. */
export type Message =
  /** Only a request has `images`. The history has a mark for each. */
  | { role: 'user'; content: string; images?: Image[] }
  /** `signature` is opaque: the provider that wrote the reply wants it back, and any other passes it over. */
  | { role: 'assistant'; content: string; thinking?: string; calls: ToolCall[]; signature?: string }
  /** `isLocal` when it holds a rehearsal's output, which goes to no model on another machine. */
  | { role: 'tool'; callId: string; name: string; content: string; isLocal?: boolean };

/** The message as a model on another machine may have it. */
export function fitToLeave(message: Message): Message {
  if (message.role !== 'tool' || !message.isLocal) return message;
  const { role, callId, name } = message;
  return { role, callId, name, content: '[This was tried in a sandbox. Its output stays on this machine.]' };
}

/** A message with what compaction needs to know about it. */
export interface HistoryEntry {
  message: Message;
  /** The user's own words, when this is their request. */
  request?: string;
  /** The lines that stand for it once it has been compacted away. */
  gist: string[];
  /** On the entry that compaction leaves: the conversation's first request. */
  goal?: string;
  /** On that entry too: which lines of its gist stand for the user's requests. */
  requestLines?: string[];
}

/** The lines of an entry's gist that are the user's own words. A request's own line comes last. */
export function requestLinesOf({ request, gist, goal, requestLines = [] }: HistoryEntry): string[] {
  return goal === undefined && request !== undefined ? gist.slice(-1) : requestLines;
}
