// biome-ignore-all lint/suspicious/noControlCharactersInRegex: terminal sequences are made of control characters

const SCREEN_SWITCH = /\x1b\[\?(?:1049|1047|47)([hl])/g;
const UNFINISHED_SWITCH = /\x1b(?:\[(?:\?\d{0,4})?)?$/;
const LONGEST_SWITCH = 8;

/** Drops what editors and pagers draw on the alternate screen, which a terminal does not keep either. */
export class MainScreenFilter {
  private onAlternateScreen = false;
  private unfinished = '';

  feed(piece: string): string {
    const joined = this.unfinished + piece;
    this.unfinished = UNFINISHED_SWITCH.exec(joined.slice(-LONGEST_SWITCH))?.[0] ?? '';
    const text = joined.slice(0, joined.length - this.unfinished.length);

    let shown = '';
    let from = 0;
    for (const found of text.matchAll(SCREEN_SWITCH)) {
      if (!this.onAlternateScreen) shown += text.slice(from, found.index);
      this.onAlternateScreen = found[1] === 'h';
      from = found.index + found[0].length;
    }
    return this.onAlternateScreen ? shown : shown + text.slice(from);
  }
}
