// The bundle and its type declarations.
import { root } from './checkout.js';
import { declareTypes } from './declare-types.js';
import { buildOrExplain } from './load-bundle.js';

await buildOrExplain();
declareTypes(root);
