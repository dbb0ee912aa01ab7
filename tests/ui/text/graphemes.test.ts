import { expect, test } from 'vitest';
import { graphemes } from '../../../src/ui/text/graphemes.js';

const EVERY_PLAIN = String.fromCharCode(...Array(0x300).keys()).replace('\r', '');

test.each([EVERY_PLAIN, 'a\r\nb', 'e\u0301 👩‍👩‍👧 日本', ''])('text %# is split as Intl splits it', (text) => {
  const parts = (segmenter) => [...segmenter.segment(text)].map(({ segment, index }) => [segment, index]);
  expect(parts(graphemes)).toEqual(parts(new Intl.Segmenter()));
});
