import { bundle } from '../../scripts/bundle.js';

export default bundle;
