import { writeFileSync } from 'node:fs';
import { apiReference } from './api-reference.js';

writeFileSync('docs/api.md', await apiReference());
