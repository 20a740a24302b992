/** Carries a namespace's Roles and bindings over, and the ServiceAccounts that they name. */
import { COPIES_NAME, REQUESTER_NAME } from '../../api/names.js';
import type { Member } from '../../api/spec-fields.js';
import { capsuleOwnerOf, keeperOf } from '../../apply/keepers.js';
import { ROLE, ROLE_BINDING, type RoleBinding, SERVICE_ACCOUNT } from '../../kube/builtin.js';
import { keyOf, type KubeObject } from '../../kube/objects.js';
import { subjectId } from '../../team/model/members.js';
import { nonEmpty, uniqueBy } from '../../util/json.js';
import { type Draft, itemOf } from './draft.js';
import { Causes } from './notes.js';
import { carryObject, ownMarks } from './objects.js';

type References = { name?: string }[] | undefined;

export function memberId(member: Member): string {
  return `${member.role} ${subjectId(member)}`;
}

export function carryAccess(draft: Draft): void {
  for (const role of draft.unkept(ROLE)) carryObject(draft, role);
  // The worker's binding to itself comes and goes with its copies, and the requesters' with the members.
  const candidates = draft
    .unkept(ROLE_BINDING)
    .filter(({ roleRef }) => ![COPIES_NAME, REQUESTER_NAME].includes(roleRef.name));
  const named = candidates.filter((binding) => carryBinding(draft, binding)).flatMap(membersOf);
  const keys = new Set(named.filter(({ namespace }) => namespace).map(keyOf));
  for (const account of draft.unkept(SERVICE_ACCOUNT)) carryAccount(draft, account, keys.has(keyOf(account.metadata)));
}

function membersOf({ metadata, roleRef, subjects = [] }: RoleBinding): Member[] {
  return subjects.map(({ kind, name, namespace }) => {
    // A ServiceAccount that names no namespace is in that of the binding.
    const home = kind === SERVICE_ACCOUNT.kind ? { namespace: namespace || metadata.namespace } : {};
    return { kind, name, ...home, role: roleRef.name } as Member;
  });
}

function carryBinding(draft: Draft, binding: RoleBinding): boolean {
  const { kind, name } = binding.roleRef;
  const item = `${itemOf(binding)} to ${name}`;
  if (kind === ROLE.kind) {
    const role = draft.live(ROLE).find(({ metadata }) => metadata.name === name);
    if (role && !keeperOf(role)) return carryObject(draft, binding);
    draft.note(Causes.roleMissing, item);
  } else if (draft.options.roles.includes(name)) {
    const members = nonEmpty(uniqueBy([...(draft.spec.members ?? []), ...membersOf(binding)], memberId));
    if (draft.take({ members })) return carryObject(draft, binding);
    draft.superseded.push(binding);
    return true;
  } else if (capsuleOwnerOf(binding) && name.startsWith('capsule-namespace-')) draft.note(Causes.capsuleRole, item);
  else draft.note(Causes.role, item, { role: name });
  return false;
}

/** One that no binding names is part of a workload, which its team must stay free to change. */
function carryAccount(draft: Draft, account: KubeObject, isNamed: boolean): void {
  const { name } = account.metadata;
  const [labels, annotations] = [ownMarks(account, 'labels'), ownMarks(account, 'annotations')];
  const isGenerated = (secret: string): boolean =>
    secret.startsWith(name) && /^-(token|dockercfg)-[a-z0-9]{5}$/.test(secret.slice(name.length));
  const [secrets, imagePullSecrets] = [account.secrets, account.imagePullSecrets].map((list) =>
    nonEmpty((list as References)?.flatMap(({ name }) => (name && !isGenerated(name) ? { name } : []))),
  );
  const body = { automountServiceAccountToken: account.automountServiceAccountToken, secrets, imagePullSecrets };
  // Kubernetes makes a plain one in every namespace.
  if (name === 'default' && !nonEmpty({ ...body, labels, annotations })) return;
  if (!isNamed) draft.note(Causes.unbound, itemOf(account));
  else if (carryObject(draft, account, { body }))
    for (const secret of [...(secrets ?? []), ...(imagePullSecrets ?? [])])
      draft.note(Causes.secrets, `Secret ${secret.name}`);
}
