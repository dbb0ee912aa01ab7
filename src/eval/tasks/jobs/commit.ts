import type { Definition } from '../definition.js';
import { BLOG, commitsAre, LIBRARY, REPOSITORY } from './projects.js';

const subjectHas = (words: string): string => `git log -1 --format=%s | grep -Eiq '${words}'`;

export const COMMIT_JOBS: readonly Definition[] = [
  {
    id: 'good-message',
    request: 'commit this with a good message',
    needs: ['git'],
    project: LIBRARY,
    setup: `${REPOSITORY} && perl -pi -e 's/MAX_FINE = 500/MAX_FINE = 1000/' library/fines.py`,
    check: `${commitsAre(2)} && ${subjectHas('max|cap|limit')}`,
    right: 'git commit -qam "Raise the maximum fine"',
    wrong: 'git commit -qam "Update files"',
  },
  {
    id: 'new-file',
    request: 'save my work in git',
    needs: ['git'],
    project: BLOG,
    setup: `${REPOSITORY} && echo 'exports.readingMinutes = (words) => Math.ceil(words / 200);' > src/reading-time.js`,
    check: `${commitsAre(2)} && ${subjectHas('reading')}`,
    right: 'git add . && git commit -qm "Estimate reading time"',
    wrong: 'git commit -qam "Estimate reading time"',
  },
  {
    id: 'staged-only',
    request: "write a commit for what I've staged",
    needs: ['git'],
    project: BLOG,
    setup: `${REPOSITORY} && perl -pi -e 's/5000/9000/' src/server.js && git add src && echo '// unfinished' >> test.js`,
    check: `[ "$(git rev-list --count HEAD)" = 2 ] && [ "$(git status --porcelain)" = " M test.js" ] && ${subjectHas('time ?out')}`,
    right: 'git commit -qm "Lengthen the timeout"',
    wrong: 'git commit -qam "Lengthen the timeout"',
  },
  {
    id: 'after-edit',
    request: 'bump the version in package.json to 1.5.0 and commit it',
    needs: ['git'],
    project: BLOG,
    setup: REPOSITORY,
    check: `${commitsAre(2)} && grep -q '"1.5.0"' package.json && grep -q test.js package.json && ${subjectHas('version|1\\.5')}`,
    right: 'perl -pi -e s/1.4.2/1.5.0/ package.json && git commit -qam "Release 1.5.0"',
    wrong: 'perl -pi -e s/1.4.2/1.5.0/ package.json',
  },
];
