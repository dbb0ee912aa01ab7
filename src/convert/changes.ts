/** What is to change, apart from the format. */
export interface Changes {
  /** Fewer bytes, by whatever means suit the format. */
  shrink?: true;
  /** With both, the picture fits inside them. */
  width?: number;
  height?: number;
  /** They are upper bounds, so nothing is enlarged. */
  atMost?: true;
  percent?: number;
  quality?: number;
  maxKilobytes?: number;
  grey?: true;
  /** Degrees, clockwise. */
  rotate?: number;
  /** No metadata. */
  strip?: true;
  /** Many files become one. */
  merge?: true;
  kilobits?: number;
  hertz?: number;
  mono?: true;
  mute?: true;
  fps?: number;
  /** In seconds, or as `1:30`. */
  start?: string;
  end?: string;
}

type Reading = [RegExp, (...groups: string[]) => Changes];

const seconds = (count: string, unit: string): string => String(Number(count || 1) * (unit.startsWith('m') ? 60 : 1));

/** In this order, since each takes its words away. They see lower case. */
const READINGS: Reading[] = [
  // 4k is no bitrate.
  [/\b(\d{2,}) ?(?:kbps|kbit\/?s?|kb\/s|k(?= |$))(?: bitrate)?/, (count) => ({ kilobits: Number(count) })],
  [/\b([\d.]+) ?(k?)hz\b/, (count, kilo) => ({ hertz: Math.round(Number(count) * (kilo ? 1000 : 1)) })],
  [/\b(\d+) ?fps\b/, (count) => ({ fps: Number(count) })],
  [
    /\b(?:under |below |(?:less|smaller) than )?([\d.]+) ?([km])b\b(?: or less)?/,
    (count, unit) => ({ maxKilobytes: Math.floor(Number(count) * (unit === 'm' ? 1000 : 1)) }),
  ],
  [/\bquality (?:of |to )?(\d\d)\b%?|\b(\d\d) ?%? quality\b/, (one, other) => ({ quality: Number(one || other) })],
  [
    /\b(?:by (\d\d?) ?(?:%|percent)|(\d\d?) ?(?:%|percent) smaller)/,
    (one, other) => ({ percent: 100 - Number(one || other) }),
  ],
  [/\b(\d+) ?(?:%|percent)/, (count) => ({ percent: Number(count) })],
  [/\b(?:half|halve)\b/, () => ({ percent: 50 })],
  [/\b(\d+) ?(?:x|×|by) ?(\d+) ?(?:px|pixels)?/, (width, height) => ({ width: Number(width), height: Number(height) })],
  [/\b(\d{3,4})p\b/, (count) => ({ height: Number(count) })],
  [
    /\b(\d+) ?(?:px|pixels?)? (?:wide|across|(?:in )?width)\b|\b(?:width (?:of |to )?|no wider than )(\d+) ?(?:px|pixels)?/,
    (one, other) => ({ width: Number(one || other) }),
  ],
  [
    /\b(\d+) ?(?:px|pixels?)? (?:high|tall|(?:in )?height)\b|\b(?:height (?:of |to )?|no taller than )(\d+) ?(?:px|pixels)?/,
    (one, other) => ({ height: Number(one || other) }),
  ],
  [
    /\b(\d+) ?(?:px|pixels)\b(?: on (?:the|its|their) long(?:est|er)? (?:side|edge))?/,
    (count) => ({ width: Number(count), height: Number(count) }),
  ],
  [
    /(?<=(?:resize|scale) .* to )(\d{2,4})\b(?= *(?:$|[.,]|and |in ))/,
    (count) => ({ width: Number(count), height: Number(count) }),
  ],
  [/\bthumbnails?\b/, () => ({ width: 256, height: 256 })],
  [/\b(?:gr[ae]y ?scale|black (?:and|&) white|b&w)\b/, () => ({ grey: true })],
  [
    /\b(90|180|270) ?(?:°|deg(?:rees)?)(?: (?:to the )?(?:((?:counter|anti)-? ?clockwise|left)|clockwise|right))?/,
    (count, isBack) => ({ rotate: isBack ? 360 - Number(count) : Number(count) }),
  ],
  [
    /(?<=\brotate .*)\b(?:to the )?(?:((?:counter|anti)-? ?clockwise|left)|clockwise|right)\b/,
    (isBack) => ({ rotate: isBack ? 270 : 90 }),
  ],
  [
    /\b(?:strip|remov|drop|without|no)\w* (?:the |all |their |its )*(?:exif|metadata|gps)(?: (?:data|info|tags))?/,
    () => ({ strip: true }),
  ],
  [
    /\b(?:(?:strip|remov|drop|without|no)\w* (?:the |its |any )*(?:audio|sound)(?: track)?|mute)\b/,
    () => ({ mute: true }),
  ],
  [/\bmono\b/, () => ({ mono: true })],
  [/\b(?:(?:trim|cut) (?=.* to (?:the|its) first))/, () => ({})],
  [
    /\bfirst (\d*) ?(s|secs?|seconds?|min(?:ute)?s?)\b(?! out\b| off\b)/,
    (count, unit) => ({ end: seconds(count, unit) }),
  ],
  [/\b(\d+(?::\d\d)+) ?(?:to|-|and|until) ?(\d+(?::\d\d)+)/, (start, end) => ({ start, end })],
  [
    /\b(?:merge|combine|join|concatenate|stitch|(?<=to )(?:one|a single)|(?<=make )(?:one|a single))\b/g,
    () => ({ merge: true }),
  ],
  [
    /\b(?:shrink|shrunk|compress(?:ed)?|smaller|small enough|reduce|optimi[sz]e|downsize|downscale|squeeze|squash|slim|lighter|(?<=scale.*)down)\b/g,
    () => ({ shrink: true }),
  ],
];

/** The changes that a request asks for, and its other words. */
export function changesIn(request: string): { changes: Changes; rest: string } {
  let [changes, rest]: [Changes, string] = [{}, request];
  for (const [pattern, read] of READINGS) {
    rest = rest.replace(pattern, (_, ...groups: unknown[]) => {
      // "Thumbnails, 100 wide" gives the size itself.
      const found = read(...groups.slice(0, -2).map((group) => (group as string | undefined) ?? ''));
      if (!(found.width && found.height && (changes.width || changes.height))) changes = { ...changes, ...found };
      return ' ';
    });
  }
  // With a size or a quality, the user has said how.
  const { shrink, ...others } = changes;
  const saysHow = ['width', 'height', 'percent', 'quality', 'maxKilobytes', 'kilobits'].some((key) => key in others);
  const isBound =
    shrink || /\b(?:max\w*|at most|no (?:more|wider|taller)|within|fit|up to|thumbnails?)\b/.test(request);
  if (isBound && (others.width || others.height)) others.atMost = true;
  return { changes: saysHow ? others : changes, rest };
}
