import { getDocumentProxy } from 'unpdf';
import type { Part } from './document.js';
import { damaged, encrypted, Unreadable } from './unreadable.js';

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
type Page = Awaited<ReturnType<Pdf['getPage']>>;

const A_PICTURE = /\/Subtype\s*\/Image\b|\/(?:DCT|CCITTFax|JBIG2|JPX)Decode\b/;

export async function readPdf(bytes: Buffer): Promise<Part> {
  const pages = await pagesOf(bytes).catch((error: unknown) => {
    if (!(error instanceof Error) || error.name !== 'PasswordException') throw damaged('PDF', error);
    throw encrypted('Save a copy without it, as with qpdf --decrypt --password=….');
  });
  const hasPictures = (): boolean => A_PICTURE.test(bytes.toString('latin1'));
  if (!pages.some(Boolean)) {
    if (pages.includes(undefined)) throw damaged('PDF', 'its pages cannot be read');
    throw new Unreadable(
      hasPictures()
        ? 'has no text: it is scanned, so its pages are only pictures. Add the text by OCR, as with ocrmypdf.'
        : 'has no text that can be read: it is blank or drawn, or lacks its fonts. Try pdftotext, or OCR with ocrmypdf.',
    );
  }
  const empty = pages.includes('') && hasPictures() ? 'no text; it may be scanned' : 'no text';
  const marked = pages.map((text, index) => {
    const title = `Page ${index + 1} of ${pages.length}`;
    return text ? `[${title}]\n${text}` : `[${title}: ${text === undefined ? 'damaged' : empty}]`;
  });
  return { path: '', text: marked.join('\n') };
}

/** Undefined stands for a page that is damaged. */
async function pagesOf(bytes: Buffer): Promise<(string | undefined)[]> {
  // The library refuses a Buffer, and empties the array that it is given.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0, isEvalSupported: false });
  try {
    const pages: (string | undefined)[] = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      const reading = pdf.getPage(number).then(textOf);
      pages.push(await reading.catch(() => undefined));
    }
    return pages;
  } finally {
    await pdf.loadingTask.destroy();
  }
}

async function textOf(page: Page): Promise<string> {
  const [{ items }, annotations] = await Promise.all([page.getTextContent(), page.getAnnotations()]);
  const text = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('');
  // What was typed into a form is no part of the page's own text.
  const fields = annotations.flatMap(({ fieldName, fieldValue, password }) =>
    fieldName && fieldValue?.length && !password ? `${fieldName}: ${fieldValue}` : [],
  );
  page.cleanup();
  return [text, ...new Set(fields)].join('\n').trim();
}
