// The tools that belong to no feature. Loading a tool's file defines it.
import './run-command.js';
import './request-tools.js';
