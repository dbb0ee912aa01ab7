import * as z from 'zod';

const service = (): z.ZodURL => z.url({ protocol: /^https?$/, error: 'It must be an http or https URL' });

const host = (): z.ZodString =>
  z.string().refine((entry) => !/[\s/@*?#]/.test(entry) && URL.canParse(`http://${entry}`), {
    error: 'It must be a host or host:port, such as wiki.lan, 10.0.0.5:8080 or [::1]',
  });

export const webSettings = {
  web: () =>
    z
      .strictObject({
        searxng_url: service().optional().describe('A SearXNG server. When set, it gets every search.'),
        duckduckgo_url: service()
          .default('https://duckduckgo.com/')
          .describe("DuckDuckGo's front page, the last fall-back."),
        duckduckgo_links_url: service()
          .default('https://links.duckduckgo.com/d.js')
          .describe('The script that holds the results of the front page.'),
        duckduckgo_html_url: service()
          .default('https://html.duckduckgo.com/html/')
          .describe('The page that is searched first.'),
        duckduckgo_lite_url: service().default('https://lite.duckduckgo.com/lite/').describe('The first fall-back.'),
        allow_hosts: z
          .array(host())
          .default([])
          .describe('Private hosts that `web_read` and the browser may reach: `host` or `host:port`.'),
        timeout: z
          .number()
          .positive()
          .max(600)
          .default(15)
          .describe('Seconds for a download, for converting it, and for a step in the browser.'),
        browser: z
          .string()
          .min(1)
          .optional()
          .describe('The name or path of Chromium, Chrome, Edge or Brave. Unset, it is looked for.'),
      })
      .prefault({}),
};

export type WebSettings = z.output<ReturnType<typeof webSettings.web>>;
