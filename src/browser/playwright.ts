// A file of its own, so that the package loads while Chromium starts, and not before a card has been approved.
export { chromium } from 'playwright-core';
