/** The kinds that the journal keeps. */
import { findCondition } from '../../src/api/conditions.js';
import { Annotation, GROUP, Label } from '../../src/api/names.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import {
  CONFIG_MAP,
  LIMIT_RANGE,
  NAMESPACE,
  NETWORK_POLICY,
  POD,
  RESOURCE_QUOTA,
  ROLE,
  ROLE_BINDING,
} from '../../src/kube/builtin.js';
import { recordIn } from './model.js';
import { DECLARABLE } from './actions/objects.js';

const watched = (kind, summary) => ({ kind, summary });

const short = (text) => text.replace(`${GROUP}/`, '').replace(/(?<=[0-9a-f]{4})[0-9a-f]{4}-[-0-9a-f]{27}/, '');

const brief = (amounts) => amounts && `${amounts.pods ?? '-'}/${amounts['requests.cpu'] ?? '-'}`;

export const WATCHED = [
  watched(TEAMSPACE, ({ metadata, status }) => ({
    generation: metadata.generation,
    finalizers: metadata.finalizers?.map(short),
    observed: status?.observedGeneration,
    reason: findCondition(status, 'Ready')?.reason,
    policy: status?.deletionPolicy,
    grace: status?.deletionGrace,
    fromClass: status?.classProtection,
    grants: status?.grants?.filter(({ endedAt }) => !endedAt).map(({ name }) => name),
    namespace: status?.namespaceUID?.slice(0, 4),
    expiresAt: status?.expiresAt,
    inventory: status?.inventory?.map(({ kind, name }) => `${kind} ${name}`),
    share: status?.share && {
      ...status.share,
      ...{ requested: brief(status.share.requested), hard: brief(status.share.hard), inUse: brief(status.share.inUse) },
    },
    charged:
      status?.budget &&
      Object.entries(status.budget.namespaces ?? {}).map(
        ([name, { charged, granted }]) => `${name} ${brief(charged)}${granted ? ' granted' : ''}`,
      ),
  })),
  watched(TEAMSPACE_CLAIM, ({ metadata, status }) => ({
    generation: metadata.generation,
    finalizers: metadata.finalizers?.map(short),
    observed: status?.observedGeneration,
    reason: findCondition(status, 'Ready')?.reason,
    expiresAt: status?.expiresAt,
  })),
  watched(TEAMSPACE_CLASS, ({ metadata }) => ({ generation: metadata.generation })),
  watched(TEAMSPACE_GRANT, ({ status }) => ({
    reason: findCondition(status, 'Ready')?.reason,
    team: status?.teamSpaceUID?.slice(0, 4),
  })),
  watched(NAMESPACE, ({ metadata }) => ({
    owners: metadata.ownerReferences?.map(({ uid }) => short(uid)),
    marks: Object.entries({ ...metadata.labels, ...metadata.annotations })
      .filter(([key]) => key.startsWith(GROUP) || key === Label.podSecurity)
      .map(([key, value]) => short(`${key}=${value}`)),
  })),
  watched(ROLE_BINDING, ({ metadata, subjects = [] }) => ({
    subjects: subjects.map(({ name }) => name),
    unlabelled: metadata.labels?.[Label.team] ? undefined : true,
  })),
  watched(RESOURCE_QUOTA, ({ spec, status }) => ({
    ...spec?.hard,
    enforced: brief(status?.hard),
    used: brief(status?.used),
  })),
  watched(POD, () => 'exists'),
  watched(LIMIT_RANGE, () => 'exists'),
  watched(NETWORK_POLICY, () => 'exists'),
  watched(ROLE, ({ rules }) => rules?.map(({ verbs }) => verbs)),
  watched(CONFIG_MAP, (map) =>
    DECLARABLE.some(([, name]) => name === map.metadata.name)
      ? { ...map.data, mark: map.metadata.annotations?.[Annotation.object] }
      : (recordIn(map)?.namespace?.outcome ?? 'exists'),
  ),
];
