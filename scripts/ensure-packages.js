import { ensurePackages, requireSupportedNode } from './checkout.js';

requireSupportedNode();
ensurePackages();
