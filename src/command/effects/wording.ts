export { counted, sizeInWords } from '../../core/quantities.js';
export { shownPath } from '../../system/paths.js';
