import type { Definition } from '../definition.js';
import { lines } from '../project.js';
import { BLOG, LIBRARY, THERMOMETER } from './projects.js';

const SERVICE = lines(
  '# Settings for staging',
  'server:',
  '  host: 0.0.0.0',
  '  port: 8080',
  'database:',
  '  host: db.internal',
  '  port: 5432',
  '  pool: 5',
  'logging:',
  '  level: debug',
);

export const EDIT_JOBS: readonly Definition[] = [
  {
    id: 'unnamed-file',
    request: 'members can borrow while they have under 5 loans, raise that to 8',
    needs: ['python3'],
    project: LIBRARY,
    check: `python3 -c "
from library.members import *
assert [can_borrow({'loans': n, 'blocked': False}) for n in (7, 8)] == [True, False] and initials('a b') == 'AB'"`,
    right: "perl -pi -e 's/< 5/< 8/' library/members.py",
    wrong: "perl -pi -e 's/5/8/' library/fines.py",
  },
  {
    id: 'yaml-value',
    request: 'in service.yaml the database should be on port 6543',
    project: { 'service.yaml': SERVICE },
    check: `holds service.yaml "${SERVICE.replace('5432', '6543').trim().replace(/\s+/g, ' ')}"`,
    right: "perl -pi -e 's/5432/6543/' service.yaml",
    wrong: "perl -pi -e 's/port: .*/port: 6543/' service.yaml",
  },
  {
    id: 'npm-script',
    request: 'add a start script to package.json that runs node src/server.js',
    needs: ['node'],
    project: BLOG,
    check: `node -e "
const { scripts, version } = require('./package.json');
process.exit(scripts.start === 'node src/server.js' && scripts.test && version === '1.4.2' ? 0 : 1)"`,
    right: 'perl -pi -e \'s|"test"|"start": "node src/server.js", "test"|\' package.json',
    wrong: 'echo \'"start": "node src/server.js"\' >> package.json',
  },
  {
    id: 'new-function',
    request: 'add a function is_overdue(due, today) to fines.py, true when today is after the due day',
    needs: ['python3'],
    project: LIBRARY,
    check: `python3 -c "
from library.fines import *
assert is_overdue(3, 4) and not is_overdue(3, 3) and fine(1, 3) == 50"`,
    right: "printf 'def is_overdue(due, today):\\n    return today > due\\n' >> library/fines.py",
    wrong: "printf 'def is_overdue(due, today):\\n    return today > due\\n' > library/fines.py",
  },
  {
    id: 'second-thought',
    earlier: 'change the port in src/server.js to 8080',
    request: 'and make the timeout 30 seconds',
    project: BLOG,
    check:
      "grep -q 'PORT = 8080' src/server.js && grep -Eq 'MS = (30_?000|30 \\* 1000);' src/server.js && grep -q listen src/server.js",
    right: "perl -pi -e 's/3000/8080/; s/5000/30000/' src/server.js",
    wrong: "perl -pi -e 's/3000/8080/; s/5000/30/' src/server.js",
  },
  {
    id: 'c-usage',
    request: 'temp.c should print "usage: temp CELSIUS" when it gets no argument',
    needs: ['cc'],
    project: THERMOMETER,
    check: 'cc -o temp temp.c && ./temp 2>&1 | grep -q "usage: temp CELSIUS" && [ "$(./temp 0 2>&1)" = 32.0 ]',
    right: 'perl -pi -e \'s/return 1;/return puts("usage: temp CELSIUS");/\' temp.c',
    wrong: 'perl -pi -e \'s/if \\(argc/puts("usage: temp CELSIUS"); if (argc/\' temp.c',
  },
];
