import { extname } from 'node:path';

const list = (text: string): string[] => text.split(' ');

export const PIXELS = list('jpg png webp gif bmp tiff avif heic ico');
export const PICTURES = [...PIXELS, 'svg'];
export const AUDIO = list('mp3 wav flac ogg opus m4a aac aiff wma');
export const VIDEO = list('mp4 mov mkv webm avi m4v wmv flv mpg');
export const MARKUP = list('md html rst tex org epub ipynb');
export const TEXTS = list('docx doc odt rtf txt');
export const SHEETS = list('xlsx xls ods csv');
export const SLIDES = list('pptx ppt odp');
export const FORMATS = [...PICTURES, ...AUDIO, ...VIDEO, ...MARKUP, ...TEXTS, ...SHEETS, ...SLIDES, 'pdf'];

const SPELLINGS: Partial<Record<string, string>> = {
  jpeg: 'jpg',
  tif: 'tiff',
  heif: 'heic',
  aif: 'aiff',
  mpeg: 'mpg',
  markdown: 'md',
  htm: 'html',
  latex: 'tex',
};

/** What a word for some files may mean. The first is the format to make, when it names the result. */
const SORTS: [RegExp, string[]][] = [
  [/^(?:photo(?:graph)?|pic(?:ture)?|image|img)$/, PIXELS],
  [/^(?:screenshot|scan)$/, ['png', ...PIXELS]],
  [/^(?:video|clip|movie|film|screencast)$/, VIDEO],
  [/^(?:audio|sound(?:track)?|song|track|music|podcast)$/, AUDIO],
  [/^recording$/, [...AUDIO, ...VIDEO]],
  [/^word$/, list('docx doc')],
  [/^(?:excel|spreadsheet|workbook)$/, list('xlsx xls ods')],
  [/^(?:powerpoint|slide|deck|presentation)$/, SLIDES],
  [/^(?:plain)?text$/, ['txt']],
  [/^webpage$/, ['html']],
  [/^e-?book$/, ['epub']],
  [/^notebook$/, ['ipynb']],
  [/^icon$/, ['ico']],
];

const known = (ending: string): string | undefined => FORMATS.find((one) => one === (SPELLINGS[ending] ?? ending));

export const formatOf = (name: string): string | undefined => known(extname(name).slice(1).toLowerCase());

/** The formats that a word such as `jpegs`, `.mp3` or `photos` stands for. Empty for any other word. */
export function formatsCalled(word: string): string[] {
  for (const form of [word.replace(/^\./, ''), word.replace(/^\.|['’]?s$/g, '')]) {
    const format = known(form);
    const formats = format ? [format] : SORTS.find(([pattern]) => pattern.test(form))?.[1];
    if (formats) return formats;
  }
  return [];
}
