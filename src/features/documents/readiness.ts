import type { Readiness } from '../../core/readiness.js';

/** The readers come with panemate, so nothing can be missing. */
export function lookAtDocuments(): Readiness {
  return { detail: 'PDF, docx, xlsx, CSV, gzip, zip and tar are read; a scanned PDF needs OCR first' };
}
