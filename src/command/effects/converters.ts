import { posix } from 'node:path';

/** A name that a converter writes. A `*` stands for a number or the like, which the converter fills in. */
export type Output = string;

type Outputs = (args: string[]) => Output[];

const isFlag = (arg: string): boolean => /^-./.test(arg);
const hasEnding = (arg: string): boolean => /\.[a-z]\w{0,4}$/i.test(arg) && !isFlag(arg);
const withEnding = (name: string, ending: string): string => `${name.replace(/\.[^./]*$/, '')}.${ending}`;
const numbered = (name: string): string => name.replace(/%0?\d*d/g, '*');
const inFolder = (folder: string | undefined, name: string): string =>
  folder === undefined ? name : `${folder}/${posix.basename(name)}`;

/** Of `-o FILE`, `--output=FILE` and, for one letter, `-oFILE`. */
function valuesOf(args: string[], ...flags: string[]): string[] {
  return args.flatMap((arg, at) => {
    if (flags.includes(arg)) return args[at + 1] ?? [];
    const flag = flags.find((name) => arg.startsWith(`${name}=`) || (name.length === 2 && arg.startsWith(name)));
    return flag && (arg[flag.length] === '=' || hasEnding(arg.slice(2)))
      ? arg.slice(flag.length).replace(/^=/, '')
      : [];
  });
}

const toFlag: Outputs = (args) => valuesOf(args, '-o', '--output', '--export-filename');
const last: Outputs = (args) => args.slice(1).slice(-1);
/** `png:out.png` names a format, and then the file. */
const magickLast: Outputs = (args) =>
  [...last(args), ...valuesOf(args, '-write')].map((name) => numbered(name.replace(/^\w+:/, '')));

const mogrify: Outputs = (args) => {
  const [format] = valuesOf(args, '-format');
  const [folder] = valuesOf(args, '-path', '-output-directory');
  return args.filter(hasEnding).map((name) => inFolder(folder, format ? withEnding(name, format) : name));
};

const magick: Outputs = (args) => {
  if (args[0] === 'mogrify') return mogrify(args);
  return /^(?:identify|display|animate)$/.test(args[0] ?? '') ? [] : magickLast(args);
};

const ffmpeg: Outputs = (args) => {
  const takesFile = /^-(?:i|attach|vf|af|filter.*|lavfi|metadata.*)$/;
  const names = args.filter(
    (arg, at) => (hasEnding(arg) || at === args.length - 1) && !takesFile.test(args[at - 1] ?? ''),
  );
  // With -n it refuses to replace a file, but for those of a numbered series.
  return names.map(numbered).filter((name) => !args.includes('-n') || name.includes('*'));
};

const office: Outputs = (args) => {
  const [format] = valuesOf(args, '--convert-to', '-convert-to');
  const [folder = '.'] = valuesOf(args, '--outdir', '-outdir');
  return format
    ? args.filter(hasEnding).map((name) => inFolder(folder, withEnding(name, format.replace(/:.*/, ''))))
    : [];
};

/** It writes beside its input, unless a second name is given. */
const beside =
  (ending: string): Outputs =>
  (args) => {
    const [input, output] = args.filter((arg) => hasEnding(arg) || arg === '-');
    return input ? [output ?? withEnding(input, ending)] : [];
  };

const pages: Outputs = (args) =>
  last(args).flatMap((root) => (args.includes('-singlefile') ? `${root}.*` : `${root}-*`));
const inPlaceUnless =
  (...flags: string[]): Outputs =>
  (args) => {
    const [to] = valuesOf(args, ...flags);
    return to && hasEnding(to) ? [to] : args.filter(hasEnding).map((name) => inFolder(to, name));
  };

/** What each converter writes, given its arguments. None of them asks before it replaces a file, but ffmpeg at a terminal. */
const BY_PROGRAMS: Record<string, Outputs> = {
  'pandoc img2pdf rsvg-convert cwebp dwebp gif2webp inkscape mutool asciidoctor unoconv flac oggenc': toFlag,
  'convert montage composite': magickLast,
  'magick gm': magick,
  mogrify,
  // These print their result, so only a redirection writes.
  'panemate xlsx2csv in2csv csvjson markdown cmark': () => [],
  'ffmpeg avconv': ffmpeg,
  'soffice libreoffice lowriter localc loimpress': office,
  'wkhtmltopdf weasyprint pdfunite ssconvert heif-convert heif-dec avifenc ebook-convert opusenc afconvert': (args) =>
    args.filter(hasEnding).slice(1).slice(-1),
  sox: (args) => (args.includes('-n') ? [] : args.filter(hasEnding).slice(1).slice(-1)),
  qpdf: (args) =>
    args.includes('--replace-input') ? args.filter(hasEnding).slice(0, 1) : last(args).filter(hasEnding),
  pdftk: (args) => valuesOf(args, 'output'),
  gs: (args) => valuesOf(args, '-o', '-sOutputFile').map(numbered),
  pdftotext: beside('txt'),
  ps2pdf: beside('pdf'),
  lame: beside('mp3'),
  'pdftoppm pdftocairo': pages,
  sips: (args) =>
    args.some((arg) => /^-(?:[szZrfcp]$|-(?:set|resample|rotate|flip|crop|pad))/.test(arg))
      ? inPlaceUnless('-o', '--out')(args)
      : [],
  textutil: (args) => {
    const [[format], [to]] = [valuesOf(args, '-convert'), valuesOf(args, '-output')];
    return to ? [to] : format ? args.filter(hasEnding).map((name) => withEnding(name, format)) : [];
  },
  jpegoptim: inPlaceUnless('-d', '--dest'),
  'optipng oxipng': inPlaceUnless('-out', '--out', '-dir', '--dir'),
};

export const CONVERTERS: ReadonlyMap<string, Outputs> = new Map(
  Object.entries(BY_PROGRAMS).flatMap(([names, outputs]) => names.split(' ').map((name) => [name, outputs] as const)),
);
