/** A finished part of the conversation, which can be laid out at any width. */
export type TranscriptBlock = (width: number) => string[];

/** Entries of one group follow each other closely, and an empty row parts the groups. */
export type Group = 'request' | 'reply' | 'steps' | 'alone';

/** How many entries, most of them one line, are printed again after a resize. */
const KEPT_ENTRIES = 2000;

/** What has settled. Each entry is laid out once, unless the whole is asked for again. */
export class Transcript {
  private entries: TranscriptBlock[] = [];
  private printed = 0;
  private lastGroup: Group | undefined;

  add(group: Group, entry: TranscriptBlock): void {
    const gap = this.gapBefore(group);
    this.entries.push((width) => [...gap, ...entry(width)]);
    this.lastGroup = group;
  }

  /** Adds an entry that stands apart from what came before, and that `group` may follow closely. */
  begin(group: Group, entry: TranscriptBlock): void {
    this.add('alone', entry);
    this.lastGroup = group;
  }

  /** Whatever comes next stands apart. */
  endGroup(): void {
    this.lastGroup = 'alone';
  }

  gapBefore(group: Group): string[] {
    return this.lastGroup === undefined || (group === this.lastGroup && group !== 'alone') ? [] : [''];
  }

  takeUnprinted(width: number): string[] {
    const rows = this.entries.slice(this.printed).flatMap((entry) => entry(width));
    if (this.entries.length > KEPT_ENTRIES * 1.25) this.entries = this.entries.slice(-KEPT_ENTRIES);
    this.printed = this.entries.length;
    return rows;
  }

  rewind(): void {
    this.printed = 0;
  }

  clear(): void {
    this.entries = [];
    this.printed = 0;
    this.lastGroup = undefined;
  }
}
