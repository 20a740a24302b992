import { type Observation, observe } from '../../controllers/teamspace/observe.js';
import { hasStatus } from '../../kube/errors.js';

/** The worker's `observe`, for a command. One who may not list volumes goes by the status, which says if there were any. */
export async function observeAsReader(...args: Parameters<typeof observe>): Promise<Observation> {
  const observation = await observe(...args);
  const { hasVolumes } = observation;
  const refused = hasVolumes?.state === 'unknown' && hasStatus(hasVolumes.error, 403);
  return refused ? { ...observation, hasVolumes: undefined } : observation;
}
