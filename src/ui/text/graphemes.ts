/** Below U+0300 nothing joins its neighbour but CR and LF. */
const MAY_JOIN = /\r|[\u0300-\uffff]/;

let unicode: Intl.Segmenter | undefined;

/** As Intl.Segmenter, whose first use takes half as long as Node's start. Plain text does without it. */
export const graphemes = {
  segment(input: string): Iterable<Intl.SegmentData> {
    if (!MAY_JOIN.test(input)) return Array.from(input, (segment, index) => ({ segment, index, input }));
    return segmentFully(input);
  },
};

export function graphemeAt(text: string, index: number): Intl.SegmentData | undefined {
  return segmentFully(text).containing(index);
}

function segmentFully(text: string): Intl.Segments {
  unicode ??= new Intl.Segmenter();
  return unicode.segment(text);
}
