import { BrowserClick } from '../../../tools/browser-click.js';
import { BrowserOpen } from '../../../tools/browser-open.js';
import { BrowserRead } from '../../../tools/browser-read.js';
import { BrowserScreenshot } from '../../../tools/browser-screenshot.js';
import { BrowserType } from '../../../tools/browser-type.js';
import type { Feature } from '../../agent/feature.js';
import type { Browsing } from './browsing.js';

/** Each request that calls for the browser has one of these. Looking for them first spares the others a file to load. */
const CUE = /browser|chrom|localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|https?:|www\.|port \d|\.(?:com|org|net|io|dev)\b/i;

export const browser: Feature = {
  tools: [BrowserOpen, BrowserRead, BrowserClick, BrowserType, BrowserScreenshot],
  start({ environment }) {
    let browsing: Browsing | undefined;
    return {
      advisers: [
        {
          async forRequest(request, place, scope) {
            if (!browsing?.isOpen && !CUE.test(request)) return undefined;
            const { advise, browserWish } = await import('./adviser.js');
            const wish = browserWish(request, browsing?.isOpen);
            return wish && advise(wish, place, scope, environment);
          },
        },
      ],
      capabilities: {
        async browser(call) {
          const { Browsing } = await import('./browsing.js');
          browsing ??= new Browsing(call.scope, environment);
          return browsing.capabilities(call);
        },
      },
      onEvent: (event) => browsing?.onEvent(event),
      close: () => browsing?.close(),
    };
  },
};
