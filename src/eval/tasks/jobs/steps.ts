import type { Definition } from '../definition.js';
import { lines } from '../project.js';
import { BLOG, commitsAre, LIBRARY, REPOSITORY } from './projects.js';

const DOWNLOADS = {
  'beach.jpg': 'beach',
  'city at night.jpg': 'city',
  'invoice.pdf': 'invoice',
  'lease.pdf': 'lease',
  'setup.tmp': 'junk',
  'todo.txt': lines('pack'),
};

export const STEP_JOBS: readonly Definition[] = [
  {
    id: 'archive-logs',
    request: 'gzip the logs into a new folder old, and have git ignore that folder',
    needs: ['git'],
    project: BLOG,
    setup: `${REPOSITORY} && mkdir logs && echo one > logs/web.log && echo two > logs/mail.log`,
    check: `[ "$(git rev-list --count HEAD)" = 1 ] && packed=$(find old logs/old -name '*gz' 2>/dev/null | head -1) &&
      git check-ignore -q "$packed" && [ "$(gzip -dc "$(dirname "$packed")"/*gz | grep -ac -e one -e two)" = 2 ]`,
    right: 'mkdir old && gzip logs/*.log && mv logs/*.gz old && echo old/ >> .gitignore',
    wrong: 'mkdir old && mv logs/*.log old && echo old/ >> .gitignore',
  },
  {
    id: 'sort-downloads',
    request: 'put the photos in pictures/, the PDFs in papers/, and delete the tmp file',
    project: DOWNLOADS,
    check:
      'holds "pictures/city at night.jpg" city && holds papers/lease.pdf lease && [ "$(echo *)" = "papers pictures todo.txt" ]',
    right: 'mkdir pictures papers && mv *.jpg pictures && mv *.pdf papers && rm setup.tmp',
    wrong: 'mkdir pictures papers && cp *.jpg pictures && cp *.pdf papers && rm setup.tmp',
  },
  {
    id: 'new-repository',
    request: 'turn this folder into a git repo, ignore node_modules, then make the first commit',
    needs: ['git'],
    project: { ...BLOG, 'node_modules/pad/index.js': lines('// A package.') },
    setup: 'git config --global user.name Tester && git config --global user.email tester@example.com',
    check: `${commitsAre(1)} && git ls-files | grep -q text.js && ! git ls-files | grep -q node_modules`,
    right: 'git init -q && echo node_modules > .gitignore && git add . && git commit -qm Start',
    wrong: 'git init -q && git add . && echo node_modules > .gitignore && git add . && git commit -qm Start',
  },
  {
    id: 'release-bundle',
    request:
      'make a dist folder, pack library and README.md into dist/library.tar.gz, and write its sha256 to dist/SUM',
    needs: ['sha256sum'],
    project: LIBRARY,
    check: `[ "$(tar tzf dist/library.tar.gz | grep -c -e fines.py -e README)" = 2 ] &&
      grep -q "$(sha256sum < dist/library.tar.gz | cut -c1-64)" dist/SUM`,
    right: 'mkdir dist && tar czf dist/library.tar.gz library README.md && sha256sum dist/*.gz > dist/SUM',
    wrong: 'mkdir dist && tar czf dist/library.tar.gz library && sha256sum dist/*.gz > dist/SUM',
  },
  {
    id: 'branch-and-rename',
    request: 'start a branch called tidy, then rename test.js to check.js with git',
    needs: ['git'],
    project: BLOG,
    setup: REPOSITORY,
    check: `[ "$(git branch --show-current)" = tidy ] && [ "$(git rev-list --count HEAD)" = 1 ] &&
      [ "$(git ls-files '*.js' | grep -v src)" = check.js ]`,
    right: 'git checkout -qb tidy && git mv test.js check.js',
    wrong: 'git branch tidy && git mv test.js check.js',
  },
  {
    id: 'back-up-and-clean',
    request: 'back up emails.txt as emails.bak. After that lowercase it and drop the duplicate lines',
    project: { 'emails.txt': lines('Bo@example.com', 'al@example.com', 'bo@example.com', 'AL@example.com') },
    check: 'grep -q AL@ emails.bak && sort emails.txt > sorted && holds sorted "al@example.com bo@example.com"',
    right: 'cp emails.txt emails.bak && tr A-Z a-z < emails.bak | sort -u > emails.txt',
    wrong: 'cp emails.txt emails.bak && sort -u emails.bak | tr A-Z a-z > emails.txt',
  },
];
