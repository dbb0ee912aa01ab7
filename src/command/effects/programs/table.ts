import { namesIn } from '../../syntax/flags.js';
import type { Effects } from '../call.js';
import { gitEffects } from '../git/effects.js';
import { gzip, tar } from './archive.js';
import { perl, sed } from './edit.js';
import { find } from './find.js';
import { rm, rmdir } from './remove.js';
import { cp, ln, mv } from './transfer.js';
import { chmod, dd, mkdir, sort, tee, touch, truncate, uniq } from './write.js';

export const PROGRAMS = new Map<string, Effects>(
  Object.entries({
    ...{ rm, rmdir, unlink: rm, mv, cp, ln, mkdir, touch, chmod, find },
    ...{ tee, truncate, dd, sort, uniq, sed, gsed: sed, perl, gzip, gunzip: gzip, tar, git: gitEffects },
  }),
);

/** These change nothing, whatever their arguments, so those need not be known. */
export const INERT = new Set(
  namesIn(`: [ basename cat cmp comm cut df diff dirname du echo egrep exit false fgrep fold grep head id jq ls md5sum nl
    paste printf ps pwd readlink realpath rev seq sha1sum sha256sum sleep stat tac tail test tr true uname wc which whoami`),
);
