/** A node of a document. The readers are lenient, since a terminal shows fragments among prompts and line numbers. */
export interface Field {
  /** Empty for an item of a list, and for a line of a block of text. */
  name: string;
  /** Where its own value is. The two are equal when it has only children. */
  start: number;
  end: number;
  isQuoted?: boolean;
  /** Where its name starts, for when the whole line is text. */
  lineStart?: number;
  /** Always earlier in the list. */
  parent?: Field;
}

export function branch(name: string, parent?: Field): Field {
  return { name, start: 0, end: 0, parent };
}
