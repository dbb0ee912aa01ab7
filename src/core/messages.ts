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

/** History in panemate's own form. Each provider adapts it on the way out. */
export type Message =
  | { role: 'user'; content: string }
  | { role: 'assistant'; content: string; thinking?: string; calls: ToolCall[] }
  | { role: 'tool'; callId: string; name: string; content: string };
