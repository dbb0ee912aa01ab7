import { bundle } from '../../scripts/bundle.js';

export default async function build() {
  await bundle();
}
