// Loading a tool's file registers it.
import './run-command.js';
import './read-file.js';
import './request-tools.js';
import './above-my-paygrade.js';
import './read-manual.js';
import './list-files.js';
import './search-files.js';
import './edit-file.js';
import './write-file.js';
import './web-search.js';
import './web-read.js';
import './remember.js';
import './recall.js';
import './scratchpad.js';
import './load-skill.js';
