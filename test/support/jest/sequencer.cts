/** The order of the test files. Node loads this file as it is, so it has no annotations. */
const { statSync } = require('node:fs');
const { default: Sequencer } = require('@jest/test-sequencer');

/** They mostly wait for a timeout, which costs nothing while others have work to do. */
const WAITING = /(outages|leader|late|grace|upgrade)\.test\.ts$/;

/** The unit tests never wait, so they come last, and use the processor while the last of the others end. */
const rank = ({ path }) => (WAITING.test(path) ? 0 : path.includes('/test/unit/') ? 2 : 1);

module.exports = class extends Sequencer {
  sort(tests) {
    return tests.toSorted((a, b) => rank(a) - rank(b) || statSync(b.path).size - statSync(a.path).size);
  }
};
