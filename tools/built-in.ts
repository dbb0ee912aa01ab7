// Loading a tool's file registers it.
import './run-command.js';
import './read-file.js';
import './request-tools.js';
import './above-my-paygrade.js';
import './read-manual.js';
