import { type Static, type TObject, Type } from '@sinclair/typebox';
import { isDeleting, type KubeObject } from '../kube/objects.js';
import { integer, object, oneOf, required, text } from './fields.js';

const condition = object('One aspect of the state, by the kstatus rules.', {
  type: required(text('Ready is always there. The others are there only while they are true.')),
  status: required(oneOf('Whether it holds.', ['True', 'False', 'Unknown'])),
  reason: required(text('The cause as one word, for scripts.')),
  message: required(text('The cause and the next step, for people.')),
  observedGeneration: required(integer('The generation that this was judged against.')),
  lastTransitionTime: required(text('When the status last changed.', { format: 'date-time' })),
});

export type Condition = Static<typeof condition>;

/** Every status begins with these. */
export const commonStatus = {
  observedGeneration: integer(
    'The generation that was applied, or found impossible to apply. It stays behind while a retry is pending.',
  ),
  conditions: Type.Array(condition, {
    description: 'Ready, with Reconciling while a retry is pending, or Stalled while a person has to act.',
    'x-kubernetes-list-type': 'map',
    'x-kubernetes-list-map-keys': ['type'],
  }),
};

export type CommonStatus = Partial<Static<TObject<typeof commonStatus>>>;

export function findCondition(status: CommonStatus | undefined, type: string): Condition | undefined {
  return status?.conditions?.find((candidate) => candidate.type === type);
}

/** Ready for the present generation. A Ready left from the one before does not count. */
export function isReady({ metadata, status }: { metadata: { generation?: number }; status?: CommonStatus }): boolean {
  return status?.observedGeneration === metadata.generation && findCondition(status, 'Ready')?.status === 'True';
}

/** The reason of Ready, unless that is about an earlier generation. */
export function currentReason(object: KubeObject & { status?: CommonStatus }): string {
  const ready = findCondition(object.status, 'Ready');
  if (ready && ready.observedGeneration === object.metadata.generation) return ready.reason;
  return isDeleting(object) ? 'Deleting' : 'Pending';
}
