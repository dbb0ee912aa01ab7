import { readFileSync } from 'node:fs';
import { shippedFile } from '../../config/paths.js';

/** The page finds its own view from the path. */
const VIEWS = ['/', '/new', '/history', '/audit', '/saved/:id', '/c/:id', '/c/:id/changes'];
const FILES = [
  { paths: VIEWS, name: 'page-index.html', type: 'text/html' },
  { name: 'page.js', type: 'text/javascript' },
  { name: 'page-style.css', type: 'text/css' },
  { name: 'page-icon.svg', type: 'image/svg+xml' },
];

/** They hold nothing of the user's. They are read at once, so that an update cannot part the page from its server. */
export function pageFiles(): { paths: string[]; respond(): Response }[] {
  return FILES.map(({ name, paths = [`/${name}`], type }) => {
    const text = readFileSync(shippedFile(`dist/${name}`), 'utf8');
    return { paths, respond: () => new Response(text, { headers: { 'content-type': `${type}; charset=utf-8` } }) };
  });
}
