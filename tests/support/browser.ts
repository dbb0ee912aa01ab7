import { existsSync } from 'node:fs';

import { type Browser, chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { lacking, which } from './programs.js';

const MAC_CHROME = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';
const BROWSER = which('google-chrome') ?? which('chromium') ?? [MAC_CHROME].find(existsSync);

export const lacksBrowser = lacking('Chromium', BROWSER);

let launched: Promise<Browser> | undefined;
afterAll(async () => (await launched)?.close());

/** A page in a new profile. The test fails if it throws, breaks its security policy, or asks another server for anything. */
export async function openPage(link, options = {}) {
  launched ??= chromium.launch({
    executablePath: BROWSER,
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  const context = await (await launched).newContext({ reducedMotion: 'reduce', ...options });
  const page = await context.newPage();
  const faults = [];
  const origins = new Set();
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('console', (message) => /Security Policy|Trusted/.test(message.text()) && faults.push(message.text()));
  page.on('request', (request) => request.url().startsWith('http') && origins.add(new URL(request.url()).origin));
  onTestFinished(async () => {
    await context.close();
    expect([faults, origins.size]).toEqual([[], 1]);
  });
  await page.goto(link);
  const message = page.getByRole('textbox', { name: 'Message' });
  async function say(text) {
    await message.fill(text);
    await message.press('Enter');
  }
  const button = (name) => page.getByRole('button', { name, exact: true });
  const shows = (text) => page.getByText(text).first().waitFor();
  return { page, message, say, button, shows };
}
