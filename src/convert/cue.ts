// Every request passes here, and only one with a cue loads the rest. Patterns see lower case.
const CUE =
  /\b(?:convert|transcode|resize|scale|downsize|shrink|compress|smaller|pdf|docx|word|od[tsp]|rtf|epub|xlsx?|excel|pptx?|powerpoint|presentation|slide|spreadsheet|jpe?g|png|webp|gif|heic|svg|tiff?|bmp|avif|mp[34]|m4[av]|wav|flac|ogg|opus|aac|mov|mkv|webm|avi|photo|pic|picture|image|screenshot|video|audio|thumbnail|(?:to|as|an?) \S*(?:html|markdown|latex))s?\b/;

export const mayConvert = (request: string): boolean => CUE.test(request.slice(0, 600).toLowerCase());
