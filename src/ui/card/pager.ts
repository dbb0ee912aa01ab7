/** A window on rows that may not fit, which knows whether every one of them has been on the screen. */
export class Pager {
  private top = 0;
  private room = 1;
  private total = 0;
  /** Every row before this one has been shown. */
  private shownTo = 0;
  private complete = false;

  get hasShownAll(): boolean {
    return this.complete;
  }

  get isPaged(): boolean {
    return this.total > this.room;
  }

  get position(): string {
    return `${this.top + 1}-${Math.min(this.top + this.room, this.total)} of ${this.total}`;
  }

  /** Never moves past rows that have not been shown, however fast the keys come. */
  scroll(by: number, unit: 'rows' | 'pages'): void {
    const wanted = this.top + by * (unit === 'pages' ? this.room : 1);
    this.top = Math.max(0, Math.min(wanted, this.complete ? this.total : this.shownTo));
  }

  /** For when the rows have been laid out anew, and their numbers mean something else. */
  rewind(): void {
    this.top = 0;
    this.shownTo = 0;
  }

  /** The caller must put the result on the screen. */
  show(rows: string[], room: number): string[] {
    this.room = room;
    this.total = rows.length;
    this.top = Math.max(0, Math.min(this.top, rows.length - room));
    this.shownTo = Math.max(this.shownTo, Math.min(this.top + room, rows.length));
    this.complete ||= this.shownTo >= rows.length;
    return rows.slice(this.top, this.top + room);
  }
}
