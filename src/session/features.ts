import type { Feature } from '../agent/feature.js';
import { allow } from '../features/allow/feature.js';
import { browser } from '../features/browser/feature.js';
import { claims } from '../features/claims/feature.js';
import { convert } from '../features/convert/feature.js';
import { delegate } from '../features/delegate/feature.js';
import { desk } from '../features/desk/feature.js';
import { escalation } from '../features/escalation/feature.js';
import { exporting } from '../features/export/feature.js';
import { facts } from '../features/facts/feature.js';
import { files } from '../features/files/feature.js';
import { history } from '../features/history/feature.js';
import { jobs } from '../features/jobs/feature.js';
import { languageServers } from '../features/language-servers/feature.js';
import { manual } from '../features/manual/feature.js';
import { memory } from '../features/memory/feature.js';
import { notify } from '../features/notify/feature.js';
import { profiles } from '../features/profiles/feature.js';
import { project } from '../features/project/feature.js';
import { scripts } from '../features/scripts/feature.js';
import { tasks } from '../features/tasks/feature.js';
import { undo } from '../features/undo/feature.js';
import { voice } from '../features/voice/feature.js';
import { watch } from '../features/watch/feature.js';
import { web } from '../features/web/feature.js';
import { learntFixes } from '../fix/learner.js';

/** Their commands are in /help in this order, and their advice in the request. */
export const FEATURES: readonly Feature[] = [
  exporting,
  undo,
  allow,
  tasks,
  notify,
  watch,
  voice,
  desk,
  profiles,
  escalation,
  manual,
  project,
  memory,
  history,
  browser,
  facts,
  convert,
  jobs,
  files,
  languageServers,
  scripts,
  delegate,
  web,
  learntFixes,
  claims,
];
