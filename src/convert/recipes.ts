import type { Package } from '../system/packages.js';
import type { Changes } from './changes.js';
import { AUDIO, MARKUP, PICTURES, PIXELS, SHEETS, SLIDES, TEXTS, VIDEO } from './formats.js';

/** One run of a converter. The paths are words for a shell, quoted already. */
export interface Run {
  /** Several only to merge them. */
  input: string;
  /** A folder, for a recipe that `makes` pages or its own name. */
  output: string;
  /** The input's name, without its folder and ending. */
  stem: string;
  /** The input's folder, unless that is the working one. */
  inputFolder?: string;
  from: string;
  to: string;
  changes: Changes;
  overwrites: boolean;
  /** Some name holds a `%`. */
  hasPercent: boolean;
  /** Of a CSV file. */
  separator?: string;
  /** A folder for LibreOffice's settings, as its flag. */
  profile: string;
  /** The one that is installed, of each of the recipe's `needs`. */
  programs: string[];
}

export interface Tool {
  /** Any one of them will do. */
  programs: string[];
  /** Absent for what comes with a system. */
  package?: Package;
}

export interface Recipe {
  needs: Tool[];
  from: string[];
  /** `same` when it only changes a file, and keeps its format. */
  to: string[] | 'same';
  can?: (keyof Changes)[];
  /** Asked for the format alone, it would do only a part: one frame of a video. */
  needsChange?: boolean;
  makes?: 'pages' | 'own name';
  /** It reads all of a file before it writes, so the two may be one. */
  worksInPlace?: boolean;
  /** What the user should know of the result. */
  note?(from: string, to: string): string | false;
  command(run: Run): (string | number | false | undefined)[];
}

const tool = (programs: string, known?: Package): Tool => ({ programs: programs.split(' '), package: known });
const IMAGEMAGICK = { name: 'imagemagick', dnf: 'ImageMagick', zypper: 'ImageMagick', port: 'ImageMagick' };
const POPPLER = {
  name: 'poppler',
  apt: 'poppler-utils',
  dnf: 'poppler-utils',
  apk: 'poppler-utils',
  zypper: 'poppler-tools',
};
export const MAGICK = tool('magick convert gm', IMAGEMAGICK);
export const FFMPEG = tool('ffmpeg', { name: 'ffmpeg', dnf: 'ffmpeg-free' });
export const PANDOC = tool('pandoc', { name: 'pandoc', pacman: 'pandoc-cli', apk: 'pandoc-cli' });
export const OFFICE = tool('soffice libreoffice /Applications/LibreOffice.app/Contents/MacOS/soffice', {
  name: 'libreoffice',
  pacman: 'libreoffice-still',
});
/** Those that know Unicode come first. */
const PDF_ENGINE = tool('typst xelatex tectonic lualatex weasyprint wkhtmltopdf pdflatex', {
  name: 'weasyprint',
  pacman: 'python-weasyprint',
});
const GHOSTSCRIPT = tool('gs', { name: 'ghostscript' });

const SIZES: (keyof Changes)[] = ['shrink', 'width', 'height', 'atMost', 'percent'];
/** The longer side of a picture that is only to be smaller. */
const SHRUNK = { side: 1920, quality: 80 };
const WRITTEN_PIXELS = PIXELS.filter((format) => format !== 'heic');
const PANDOC_READS = [...MARKUP, 'docx', 'odt', 'rtf', 'txt'];
const isOpaque = (format: string): boolean => /^(?:jpg|bmp|pdf)$/.test(format);

function magick({
  input,
  output,
  from,
  to,
  changes,
  hasPercent,
  programs: [program],
}: Run): ReturnType<Recipe['command']> {
  const { shrink, width, height, atMost, percent, quality, maxKilobytes, grey, rotate, strip } = changes;
  const box = shrink
    ? `${SHRUNK.side}x${SHRUNK.side}>`
    : (width || height) && `${width ?? ''}${height ? `x${height}` : ''}${atMost ? '>' : ''}`;
  const isGm = program === 'gm';
  const mayBeClear = isOpaque(to) && !isOpaque(from) && from !== 'heic';
  // Of several frames or pages, each would become a file under a name of its own.
  const isFirstOnly = /^(?:gif|tiff|ico|webp)$/.test(from) && !/^(?:gif|tiff|webp|pdf)$/.test(to);
  return [
    isGm ? 'gm convert' : program,
    hasPercent && !isGm && '-define filename:literal=true',
    isFirstOnly ? `${input}'[0]'` : input,
    from === 'gif' && !isFirstOnly && '-coalesce',
    '-auto-orient',
    rotate && `-rotate ${rotate}`,
    percent ? `-resize ${percent}%` : box && `-resize '${box}'`,
    to === 'ico' && !box && "-resize '256x256>'",
    grey && '-colorspace Gray',
    mayBeClear && `-background white ${isGm ? '-extent 0x0' : '-alpha remove'}`,
    strip && '-strip',
    // For a PNG that figure is no quality, and only a palette saves bytes. Its background takes a colour too.
    shrink && to === 'png' && '-colors 255',
    (quality || shrink) && /^(?:jpg|webp|avif|pdf)$/.test(to) && `-quality ${quality ?? SHRUNK.quality}`,
    maxKilobytes && `-define jpeg:extent=${maxKilobytes}KB`,
    output,
  ];
}

function ffmpeg({ input, output, from, to, changes, overwrites }: Run): ReturnType<Recipe['command']> {
  const { shrink, width, height, atMost, percent, grey, rotate, strip, kilobits, hertz, mono, mute, fps, start, end } =
    changes;
  const [isAudio, isVideo, isGif] = [AUDIO.includes(to), VIDEO.includes(to), to === 'gif'];
  const isStill = !isAudio && !isVideo && !isGif;
  const isH264 = /^(?:mp4|mov|mkv|m4v)$/.test(to);
  const side = isGif ? 640 : shrink && (isVideo ? 1280 : SHRUNK.side);
  const fit = 'force_original_aspect_ratio=decrease';
  const isSized = Boolean(width || height);
  const [wide, high] = isSized ? [width, height] : [side, side];
  const bound = (size: number | false | undefined, own: string): string | number =>
    !size ? -1 : atMost || !isSized ? `min(${size}\\,${own})` : size;
  const box = (wide || high) && `${bound(wide, 'iw')}:${bound(high, 'ih')}${wide && high ? `:${fit}` : ''}`;
  const scale = percent ? `iw*${percent / 100}:-1` : box;
  const filters = [
    (fps || isGif) && `fps=${fps ?? 12}`,
    rotate && { 90: 'transpose=1', 180: 'hflip,vflip', 270: 'transpose=2' }[rotate],
    scale && `scale=${scale}`,
    grey && 'hue=s=0',
    // Players want H.264 in this layout, which takes even sides.
    isH264 && 'crop=trunc(iw/2)*2:trunc(ih/2)*2,format=yuv420p',
    isGif && 'split[a][b];[a]palettegen[p];[b][p]paletteuse',
  ].filter(Boolean);
  const isCopied = from === to && Object.keys(changes).every((key) => key === 'mute' || key === 'strip');
  return [
    `ffmpeg -nostdin -v error -stats ${overwrites ? '-y' : '-n'} -i ${input}`,
    start && `-ss ${start}`,
    end && `-to ${end}`,
    isCopied && !isStill ? '-c copy' : isAudio ? '-vn' : filters[0] && `-vf '${filters.join(',')}'`,
    isStill && '-frames:v 1 -update 1',
    to === 'jpg' && '-q:v 3',
    shrink && isVideo && (isH264 ? '-crf 28' : to === 'webm' && '-crf 36 -b:v 0'),
    kilobits
      ? `-b:${isAudio ? 'a' : 'v'} ${kilobits}k`
      : shrink && isAudio
        ? '-b:a 96k'
        : to === 'mp3' && !isCopied && '-q:a 2',
    hertz && `-ar ${hertz}`,
    mono && '-ac 1',
    mute && '-an',
    strip && '-map_metadata -1',
    output,
  ];
}

function pandoc({ input, output, inputFolder, from, to, programs: [, engine] }: Run): ReturnType<Recipe['command']> {
  const holdsPictures = /^(?:docx|odt|epub|ipynb)$/.test(from);
  return [
    'pandoc',
    input,
    inputFolder && `--resource-path=${inputFolder}`,
    /^(?:html|tex|rtf)$/.test(to) && (to === 'html' && holdsPictures ? '--self-contained' : '-s'),
    to === 'md' && '-t gfm',
    to === 'txt' && '-t plain',
    holdsPictures && /^(?:md|rst|org|tex)$/.test(to) && `--extract-media=${output}-media`,
    engine && `--pdf-engine=${engine}`,
    `-o ${output}`,
  ];
}

/** With its usual profile, it does nothing while one of its windows is open. */
function office({
  input,
  output,
  from,
  to,
  separator = ',',
  profile,
  programs: [program],
}: Run): ReturnType<Recipe['command']> {
  const filter = { csv: "'csv:Text - txt - csv (StarCalc):44,34,76'", txt: "'txt:Text (encoded):UTF8'" }[to];
  return [
    `${program} ${profile} --headless`,
    from === 'csv' && `--infilter=CSV:${separator.charCodeAt(0)},34,76`,
    from === 'pdf' && '--infilter=writer_pdf_import',
    `--convert-to ${filter ?? to} --outdir ${output} ${input}`,
  ];
}

const byOffice = (from: string[], to: string[]): Recipe => ({
  needs: [OFFICE],
  from,
  to,
  makes: 'own name',
  note: (_, to) => to === 'csv' && 'A CSV file holds only the first sheet.',
  command: office,
});
const simple = (
  needs: Tool,
  from: string[],
  to: Recipe['to'],
  command: Recipe['command'],
  more?: Partial<Recipe>,
): Recipe => ({ needs: [needs], from, to, command, ...more });
const PICTURE_CHANGES: (keyof Changes)[] = [...SIZES, 'quality', 'grey', 'rotate', 'strip'];
const SOUND_CHANGES: (keyof Changes)[] = ['shrink', 'kilobits', 'hertz', 'mono', 'strip', 'start', 'end'];
const SOX_KNOWS = ['wav', 'flac', 'ogg', 'aiff'];
const TEXTUTIL_KNOWS = [...TEXTS, 'html'];

/** The best first. The first that is installed is used, and the first with packages is named when none is. */
const RECIPES: Recipe[] = [
  simple(
    tool('rsvg-convert', { name: 'librsvg', apt: 'librsvg2-bin', dnf: 'librsvg2-tools', apk: 'rsvg-convert' }),
    ['svg'],
    ['png', 'pdf'],
    ({ input, output, to, changes: { width, height } }) => [
      'rsvg-convert',
      `-f ${to}`,
      width && `-w ${width}`,
      height && `-h ${height}`,
      (width || height) && '-a',
      `-o ${output}`,
      input,
    ],
    { can: ['width', 'height', 'atMost'] },
  ),
  simple(MAGICK, PICTURES, ['jpg'], magick, { can: [...PICTURE_CHANGES, 'maxKilobytes'], worksInPlace: true }),
  simple(MAGICK, PICTURES, WRITTEN_PIXELS, magick, { can: PICTURE_CHANGES, worksInPlace: true }),
  simple(
    tool('img2pdf', { name: 'img2pdf' }),
    ['jpg', 'png', 'tiff', 'gif', 'bmp', 'webp'],
    ['pdf'],
    ({ input, output }) => [`img2pdf --rotation=ifvalid ${input} -o ${output}`],
    { can: ['merge'] },
  ),
  simple(MAGICK, PIXELS, ['pdf'], magick, { can: [...PICTURE_CHANGES, 'merge'] }),
  simple(
    tool('sips'),
    PIXELS,
    ['jpg', 'png', 'tiff', 'gif', 'bmp', 'heic', 'pdf'],
    ({ input, output, to, changes: { shrink, width, quality, rotate } }) => [
      `sips -s format ${to === 'jpg' ? 'jpeg' : to}`,
      (quality || shrink) && `-s formatOptions ${quality ?? SHRUNK.quality}`,
      width && `--resampleWidth ${width}`,
      rotate && `-r ${rotate}`,
      `${input} --out ${output}`,
    ],
    { can: ['shrink', 'width', 'quality', 'rotate'], worksInPlace: true },
  ),
  simple(tool('heif-dec heif-convert'), ['heic'], ['jpg', 'png'], ({ input, output, programs }) => [
    programs[0],
    input,
    output,
  ]),
  simple(
    tool('cwebp'),
    ['jpg', 'png', 'tiff'],
    ['webp'],
    ({ input, output, changes: { quality } }) => ['cwebp -quiet', quality && `-q ${quality}`, `${input} -o ${output}`],
    { can: ['quality'] },
  ),
  simple(FFMPEG, ['jpg', 'png', 'webp', 'bmp', 'tiff'], ['jpg', 'png', 'webp', 'bmp', 'tiff'], ffmpeg, {
    can: [...SIZES, 'grey', 'rotate'],
  }),

  simple(FFMPEG, [...AUDIO, ...VIDEO], AUDIO, ffmpeg, { can: SOUND_CHANGES }),
  simple(FFMPEG, [...VIDEO, 'gif'], VIDEO, ffmpeg, {
    can: [...SOUND_CHANGES, ...SIZES, 'grey', 'rotate', 'mute', 'fps'],
  }),
  simple(FFMPEG, VIDEO, ['jpg', 'png'], ffmpeg, { can: SIZES, needsChange: true }),
  simple(FFMPEG, VIDEO, ['gif'], ffmpeg, { can: [...SIZES, 'grey', 'rotate', 'fps', 'start', 'end'] }),
  simple(
    tool('sox'),
    SOX_KNOWS,
    SOX_KNOWS,
    ({ input, output, changes: { hertz, mono } }) => ['sox', input, hertz && `-r ${hertz}`, mono && '-c 1', output],
    { can: ['hertz', 'mono'] },
  ),
  simple(
    tool('lame'),
    ['wav', 'aiff'],
    ['mp3'],
    ({ input, output, changes: { kilobits } }) => ['lame', kilobits ? `-b ${kilobits}` : '-V 2', input, output],
    { can: ['kilobits'] },
  ),

  simple(tool('pdftotext', POPPLER), ['pdf'], ['txt'], ({ input, output }) => ['pdftotext -layout', input, output]),
  simple(
    tool('pdftoppm', POPPLER),
    ['pdf'],
    ['png', 'jpg', 'tiff'],
    ({ input, output, to }) => [`pdftoppm -r 150 -${to === 'jpg' ? 'jpeg' : to} ${input} ${output}/page`],
    { makes: 'pages' },
  ),
  simple(tool('pdfunite', POPPLER), ['pdf'], 'same', ({ input, output }) => ['pdfunite', input, output], {
    can: ['merge'],
  }),
  simple(
    GHOSTSCRIPT,
    ['pdf'],
    'same',
    ({ input, output, changes }) => [
      'gs -q -sDEVICE=pdfwrite',
      changes.shrink && '-dPDFSETTINGS=/ebook',
      `-o ${output} ${input}`,
    ],
    { can: ['shrink', 'merge'] },
  ),

  // Only LibreOffice keeps the layout of an office file.
  byOffice(TEXTS, ['pdf', ...TEXTS.filter((format) => format !== 'txt')]),
  byOffice(SHEETS, ['pdf', 'html', ...SHEETS]),
  byOffice(SLIDES, ['pdf', ...SLIDES]),
  { ...byOffice(['pdf'], ['docx', 'odt']), note: () => 'Each line of the PDF becomes a box of its own.' },
  simple(tool('weasyprint wkhtmltopdf', PDF_ENGINE.package), ['html'], ['pdf'], ({ input, output, programs }) => [
    programs[0],
    input,
    output,
  ]),
  { needs: [PANDOC, PDF_ENGINE], from: PANDOC_READS, to: ['pdf'], command: pandoc },
  {
    needs: [PANDOC, OFFICE],
    from: MARKUP,
    to: ['pdf'],
    makes: 'own name',
    command: (run) => {
      const between = `${run.output}/${run.stem}.docx`;
      const first = pandoc({ ...run, to: 'docx', output: between, programs: [] });
      return [
        ...first,
        '&&',
        ...office({ ...run, input: between, programs: run.programs.slice(1) }),
        `&& rm ${between}`,
      ];
    },
  },
  simple(PANDOC, PANDOC_READS, [...PANDOC_READS, 'pptx'], pandoc),
  simple(tool('textutil'), TEXTUTIL_KNOWS, TEXTUTIL_KNOWS, ({ input, output, to }) => [
    `textutil -convert ${to} ${input} -output ${output}`,
  ]),
  byOffice(TEXTS, ['txt', 'html']),
  byOffice(['html'], ['pdf']),
  simple(tool('ssconvert'), SHEETS, SHEETS, ({ input, output }) => ['ssconvert', input, output]),
];

const isCalled = (word: string, { needs }: Recipe): boolean =>
  needs.some((one) => one.programs.includes(word) || one.package?.name === word);

export const namesConverter = (word: string): boolean => RECIPES.some((recipe) => isCalled(word, recipe));

/** Those that can do all of it, with the `converter` that the user named. */
export function recipesFor(from: string, to: string, changes: Changes, converter?: string): Recipe[] {
  // To make Markdown of plain text takes a reader, not a converter.
  if (from === 'txt' && to === 'md') return [];
  const wanted = Object.keys(changes) as (keyof Changes)[];
  // A picture that must fit a size in bytes becomes a JPEG.
  const made = changes.maxKilobytes && from === to && PIXELS.includes(to) ? 'jpg' : to;
  return RECIPES.filter(
    (recipe) =>
      recipe.from.includes(from) &&
      (!converter || isCalled(converter, recipe)) &&
      (recipe.to === 'same' ? from === made : recipe.to.includes(made)) &&
      wanted.every((key) => recipe.can?.includes(key)) &&
      ((from !== made && !recipe.needsChange) || wanted.length > 0),
  );
}
