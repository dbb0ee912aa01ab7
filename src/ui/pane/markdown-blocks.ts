/** A part of a reply that can be drawn with no knowledge of what follows it. */
export interface Block {
  kind: 'prose' | 'code' | 'table' | 'gap';
  text: string;
}

const FENCE = /^( *)(`{3,}(?=[^`]*$)|~{3,})/;
const TABLE_ROW = /^ *\|/;
/** These bound the unfinished tail, which is laid out again for every frame. */
const MAX_LINE = 1500;
const MAX_TABLE_ROWS = 60;

/** Cuts streamed markdown into blocks, and holds only the unfinished one. */
export class MarkdownBlocks {
  private line = '';
  private table: string[] = [];
  private fence: { indent: number; marks: string } | undefined;
  private begun = false;
  private gapOwed = false;
  private finished: Block[] = [];

  /** Returns the blocks that this piece has completed. */
  feed(piece: string): Block[] {
    for (const character of piece) {
      if (character === '\n') this.endLine();
      else this.line += character;
      if (this.line.length >= MAX_LINE) this.breakLine();
    }
    return this.finished.splice(0);
  }

  finish(): Block[] {
    if (this.line) this.endLine();
    this.endTable();
    return this.finished.splice(0);
  }

  /** How the rest would look if the reply ended here. Half a fence is held back, so that it never flashes. */
  unfinished(): Block[] {
    const copy = new MarkdownBlocks();
    Object.assign(copy, this, { table: [...this.table], finished: [] });
    if (/^ *(`+|~+)$/.test(this.line)) copy.line = '';
    return copy.finish();
  }

  private breakLine(): void {
    const line = this.line;
    const end = [line.lastIndexOf('. ') + 2, line.lastIndexOf(' ') + 1].find((index) => index > MAX_LINE / 2);
    this.line = line.slice(0, end);
    this.endLine();
    this.line = line.slice(end ?? line.length);
  }

  private endLine(): void {
    const line = this.line;
    this.line = '';
    if (this.fence) this.addFenced(line, this.fence);
    else if (TABLE_ROW.test(line)) this.addTableRow(line);
    else this.addPlain(line);
  }

  private addFenced(line: string, { indent, marks }: { indent: number; marks: string }): void {
    const closes = FENCE.exec(line)?.[2] === line.trim() && line.trim().startsWith(marks);
    if (closes) this.fence = undefined;
    else this.add('code', line.slice(Math.min(indent, line.search(/[^ ]|$/))));
  }

  private addTableRow(line: string): void {
    if (this.table.length >= MAX_TABLE_ROWS) {
      const heading = this.table.slice(0, 2);
      this.endTable();
      this.table = heading;
    }
    this.table.push(line.trim());
  }

  private addPlain(line: string): void {
    this.endTable();
    const [, indent = '', marks] = FENCE.exec(line) ?? [];
    if (marks) this.fence = { indent: indent.length, marks };
    else if (line.trim()) this.add('prose', line);
    else this.gapOwed = this.begun;
  }

  private endTable(): void {
    if (this.table.length > 0) this.add('table', this.table.splice(0).join('\n'));
  }

  private add(kind: Block['kind'], text: string): void {
    if (this.gapOwed) this.finished.push({ kind: 'gap', text: '' });
    this.finished.push({ kind, text });
    this.gapOwed = false;
    this.begun = true;
  }
}
