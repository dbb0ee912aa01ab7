import type { ShellFacts } from '../core/shell.js';

/** What a shell wrote of itself. Each item is a letter for its kind, then its text, then NUL. */
export class ShellDescription {
  private readonly items: string[];

  constructor(text: string) {
    this.items = text.split('\0');
  }

  ofKind(kind: string): string[] {
    return this.items.filter((item) => item[0] === kind).map((item) => item.slice(1));
  }

  pairs(kind: string): [string, string][] {
    return this.ofKind(kind).map((pair) => [pair.slice(0, pair.indexOf('=')), pair.slice(pair.indexOf('=') + 1)]);
  }

  /** What no child of that shell inherits. */
  unexported(): Pick<ShellFacts, 'aliases' | 'functions' | 'cdPath'> {
    const [cdPath] = this.ofKind('c');
    return {
      aliases: new Map(this.pairs('a')),
      functions: new Set(this.ofKind('f').flatMap((names) => names.split('\n').filter(Boolean))),
      // An empty entry means the current folder.
      ...(cdPath !== undefined && { cdPath: cdPath ? cdPath.split(':').map((folder) => folder || '.') : [] }),
    };
  }
}
