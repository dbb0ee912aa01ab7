import { fail, requireSupportedNode, root } from './checkout.js';

requireSupportedNode();
try {
  await (await import('./bundle.js')).bundle();
} catch (error) {
  const cure =
    ['EACCES', 'EROFS', 'EPERM'].includes(error.code) || /permission denied/i.test(error.message)
      ? 'Run `panemate --version` once as the user who installed it.'
      : `Run \`npm start\` in ${root}, or install it again.`;
  fail(`panemate could not build itself (${error.message.split('\n')[0]}). ${cure}`);
}
