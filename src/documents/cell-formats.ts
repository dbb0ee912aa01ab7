/** What a spreadsheet's number stands for. A number here is a count of digits, to be filled with zeros. */
export type CellFormat = 'date' | 'time' | 'duration' | number | undefined;

const DAY_SECONDS = 86_400;
/** The serial numbers of 1970-01-01. */
const EPOCH = { from1900: 25_569, from1904: 24_107 };
/** 9999-12-31 */
const LAST_DAY = 2_958_465;

/** By its code, or else by the id of a built-in format. Those from 27 on are East Asian. */
export function numberFormat(id: number, code: string | undefined): CellFormat {
  if (code === undefined) {
    if (id === 46) return 'duration';
    if ([18, 19, 20, 21, 32, 33, 45, 47].includes(id)) return 'time';
    return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? 'date' : undefined;
  }
  if (/^0{2,}$/.test(code)) return code.length;
  const tokens = code.replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]/gi, '');
  if (/\[[hms]+\]/i.test(tokens)) return 'duration';
  if (/^(?!.*general)[^#?]*(?:[dy]|^[^hs]*m[^hs]*$)/i.test(tokens)) return 'date';
  return /^[^#?]*[hs]/i.test(tokens) ? 'time' : undefined;
}

/** Dates in ISO's form, and numbers in full, however the sheet rounds them. */
export function formatNumber(saved: string, format: CellFormat, is1904: boolean): string {
  const value = Number(saved);
  if (!Number.isFinite(value)) return saved;
  if (typeof format !== 'string' || Math.abs(value) > LAST_DAY) {
    // A spreadsheet keeps 15 digits, and saves 0.3 as 0.30000000000000004.
    const text = /^-?\d+$/.test(saved) ? saved : String(Number(value.toPrecision(15)));
    return typeof format === 'number' && /^\d+$/.test(text) ? text.padStart(format, '0') : text;
  }
  const seconds = Math.round(Math.abs(value) * DAY_SECONDS);
  const isDate = format === 'date' ? value >= 1 || (is1904 && value === 0) : format === 'time' && value > 366;
  if (!isDate) {
    const clock = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map((part) => `${Math.floor(part)}`);
    return (value < 0 ? '-' : '') + clock.map((part) => part.padStart(2, '0')).join(':');
  }
  // The 1900 system has a 29 February 1900, which never was.
  const epoch = is1904 ? EPOCH.from1904 : EPOCH.from1900 - Number(value < 60);
  const moment = new Date((seconds - epoch * DAY_SECONDS) * 1000).toISOString();
  return moment.slice(0, 19).replace('T00:00:00', '').replace('T', ' ');
}
