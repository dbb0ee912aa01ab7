import type { Definer } from './definition.js';

export function defineReadCommand({ add, finish }: Definer): void {
  add(
    'read',
    'print a document as text, a table as plain CSV, or the list of an archive',
    'panemate read report.pdf | grep -i deadline',
    'panemate read book.xlsx Sales > sales.csv',
    'panemate read backup.zip notes/plan.docx',
  )
    .argument('<file>', 'a PDF, docx, xlsx, CSV, gzip, zip or tar file')
    .argument('[part]', 'a sheet, or a file in the archive')
    .action(async (file: string, part = '') => {
      finish(await (await import('../commands/read.js')).read(file, part));
    });
}
