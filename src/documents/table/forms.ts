/** One way to spell a number or a date. */
export interface Form {
  kind: 'number' | 'date';
  /** How the model is told of it. Empty for the plain one. */
  spelling: string;
  /** The value as commands take it. Undefined when it is not of this form. */
  plain(value: string): string | undefined;
}

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const TIME = String.raw`(?:(?:T|,? )(?<hour>\d\d?)(?<clock>:\d\d(?::\d\d(?:\.\d+)?)?) ?(?<half>[ap]m)?(?<zone>Z|[+-]\d\d:?\d\d)?)?`;
const [YEAR, ANY_YEAR] = [String.raw`(?<year>\d{4})`, String.raw`(?<year>\d{4}|\d\d)`];
const [MONTH, MONTH_NAME, DAY] = [String.raw`(?<month>\d\d?)`, '(?<month>[a-z]{3,9})\\.?', String.raw`(?<day>\d\d?)`];

/** These stand for no value, in a column of numbers or dates. */
export const NO_VALUE = /^(?:n\/?a|null|none|nan|[-–—]|#[A-Z/0]+[!?]?)?$/i;
/** A telephone number and an IP address only look like numbers with their digits in groups. */
const NO_NUMBER = /^\+[\d ]{8,}$|^(?:1?\d?\d|2[0-5]\d)(?:\.(?:1\d\d|2[0-5]\d)){3}$/;

function number(spelling: string, groups: string, point: string): Form {
  const digits = String.raw`(?<whole>0|[1-9]\d*|[1-9]\d{0,2}(?:[${groups}]\d{3})+)(?:[${point}](?<fraction>\d+))?`;
  const pattern = new RegExp(String.raw`^(?<sign>[-−+(])?(?:[$€£¥]\s?)?(?<late>-)?${digits}(?:\s?[$€£%])?(?<end>\))?$`);
  function plain(value: string): string | undefined {
    const { sign = '+', late, whole, fraction, end } = pattern.exec(value)?.groups ?? {};
    if (!whole || (sign === '(') !== Boolean(end) || NO_NUMBER.test(value)) return undefined;
    return `${sign !== '+' || late ? '-' : ''}${whole.replace(/\D/g, '')}${fraction ? `.${fraction}` : ''}`;
  }
  return { kind: 'number', spelling, plain };
}

function date(spelling: string, source: string): Form {
  const pattern = new RegExp(`^${source}${TIME}$`, 'i');
  const two = (part: string | number): string => String(part).padStart(2, '0');
  function plain(value: string): string | undefined {
    const { year, month = '', day = '', hour, clock, half, zone = '' } = pattern.exec(value)?.groups ?? {};
    const index = Number(month) || MONTHS.findIndex((name) => name.startsWith(month.toLowerCase())) + 1;
    if (!year || index < 1 || index > 12 || Number(day) < 1 || Number(day) > 31) return undefined;
    // More cards and contracts end in the 2030s than people were born in the 1930s.
    const century = year.length === 4 ? '' : Number(year) < 40 ? '20' : '19';
    const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
    return `${century}${year}-${two(index)}-${two(day)}${hour ? ` ${two(hours)}${clock}${zone}` : ''}`;
  }
  return { kind: 'date', spelling, plain };
}

/** With a zero in front it is a code, as a ZIP code is. */
const PLAIN_NUMBER = /^-?(?:(?:0|[1-9]\d*)(?:\.\d+)?|\.\d+)(?:e[+-]?\d{1,3})?$/i;
const ISO_DATE = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]*(?:Z| ?UTC|[+-][\d:]+)?)?$/;
const asItIs = (pattern: RegExp) => (value: string) => (pattern.test(value) ? value : undefined);

export const DECIMAL_COMMA = number('1.234,5', '. \u00a0\u202f', ',');

export const FORMS: readonly Form[] = [
  { kind: 'number', spelling: '', plain: asItIs(PLAIN_NUMBER) },
  number('1,234.5', ",' \u00a0\u202f’", '.'),
  DECIMAL_COMMA,
  { kind: 'date', spelling: '', plain: asItIs(ISO_DATE) },
  date('year/month/day', `${YEAR}[-/.]${MONTH}[-/.]${DAY}`),
  // With dots, the year is whole, or else 1.2.10 would be a date.
  date('day.month.year', String.raw`(?=\d\d\.\d\d\.|.*\.\d{4})${DAY}\.${MONTH}\.${ANY_YEAR}`),
  date('day/month/year', `${DAY}[-/]${MONTH}[-/]${ANY_YEAR}`),
  date('month/day/year', `${MONTH}[-/]${DAY}[-/]${ANY_YEAR}`),
  date('31 Jan 2020', `${DAY}[- ]${MONTH_NAME}[- ]${ANY_YEAR}`),
  date('Jan 31, 2020', `${MONTH_NAME} ${DAY},? ${YEAR}`),
];

export const isNumberOrDate = (value: string): boolean => FORMS.some((form) => form.plain(value.trim()) !== undefined);

export const isDate = (value: string): boolean =>
  FORMS.some(({ kind, plain }) => kind === 'date' && plain(value) !== undefined);
