const RUNTIME_FRAME = /^ +at (?:[^\n]* \(node:[\w/]+:\d+:\d+\)|node:[\w/]+:\d+:\d+)(?: \{)?\n/gm;

/** Node's own frames are most of a stack trace. They tell a model nothing, and take it many seconds to read. */
export function withoutRuntimeFrames(output: string): string {
  return output.replace(RUNTIME_FRAME, (frame) => (frame.endsWith('{\n') ? '{\n' : ''));
}
