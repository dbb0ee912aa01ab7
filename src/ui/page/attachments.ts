import { useEffect, useState } from 'preact/hooks';
import { sizeInWords } from '../../core/quantities.js';
import { LIMITS } from '../http/limits.js';

export interface Attached {
  name: string;
  size: number;
  /** In base64, since the server knows more encodings than a browser would guess. */
  data: string;
}

export interface Attachments {
  files: Attached[];
  isDragging: boolean;
  add(files: Iterable<File>): void;
  keep(files: Attached[]): void;
}

/** Files that are chosen, or pasted or dropped anywhere on the page. */
export function useAttachments(onFault: (text: string) => void): Attachments {
  const [files, keep] = useState<Attached[]>([]);
  const [isDragging, setDragging] = useState(false);

  async function add(added: Iterable<File>): Promise<void> {
    const sizes = files.map(({ size }) => size);
    for (const file of [...added]) {
      const { name, size } = file;
      if (sizes.length >= LIMITS.files || sizes.reduce((sum, other) => sum + other, size) > LIMITS.fileBytes) {
        onFault(
          `${name} was left out: a request takes ${LIMITS.files} files and ${sizeInWords(LIMITS.fileBytes)} in all. Name it by its path, after an @.`,
        );
        continue;
      }
      const data = await base64Of(file);
      if (data === undefined) onFault(`${name} cannot be read. If it is a folder, name it by its path, after an @.`);
      else keep((kept) => [...kept, { name, size, data }]);
      sizes.push(size);
    }
  }

  useEffect(() => {
    const listening = new AbortController();
    const on = <Name extends keyof WindowEventMap>(name: Name, listener: (event: WindowEventMap[Name]) => void): void =>
      addEventListener(name, listener, { signal: listening.signal });
    const take = (event: Event, transfer: DataTransfer | null): void => {
      setDragging(false);
      if (!transfer?.files.length) return;
      event.preventDefault();
      void add(transfer.files);
    };
    on('dragover', (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setDragging(true);
    });
    on('dragleave', ({ relatedTarget }) => relatedTarget || setDragging(false));
    on('drop', (event) => take(event, event.dataTransfer));
    // Cells copied from a spreadsheet come with a picture of them.
    on('paste', (event) => event.clipboardData?.types.includes('text/html') || take(event, event.clipboardData));
    return () => listening.abort();
  }, [files]);
  return { files, isDragging, add, keep };
}

function base64Of(file: File): Promise<string | undefined> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(reader.result?.toString().replace(/^data:(.*,)?/, ''));
    reader.readAsDataURL(file);
  });
}
