import { writeFileSync } from 'node:fs';
import { apiReference } from './api-reference.js';

writeFileSync('docs/reference/api.md', await apiReference());
