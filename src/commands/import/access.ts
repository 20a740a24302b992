/** Carries a namespace's Roles and bindings over, and the ServiceAccounts that they name. */
import { COPIES_NAME } from '../../api/names.js';
import type { Member } from '../../api/settings.js';
import { subjectId } from '../../controllers/teamspace/members.js';
import { ROLE, type RoleBinding, SERVICE_ACCOUNT } from '../../kube/builtin.js';
import type { KubeObject } from '../../kube/objects.js';
import { nonEmpty, uniqueBy } from '../../support/json.js';
import { type Draft, nameOf, type NamespaceContents } from './draft.js';
import { capsuleOwnerOf, keeperOf } from './keepers.js';
import { Causes } from './notes.js';
import { carryObject, ownMarks } from './objects.js';

export function memberId(member: Member): string {
  return `${member.role} ${subjectId(member)}`;
}

export function carryAccess(draft: Draft, contents: NamespaceContents): void {
  const { namespace, roles, bindings, serviceAccounts } = contents;
  for (const role of draft.unkept(roles)) carryObject(draft, role, roles);
  // The worker's binding to itself comes and goes with its copies.
  const candidates = draft.unkept(bindings).filter(({ roleRef }) => roleRef.name !== COPIES_NAME);
  const named = candidates
    .filter((binding) => carryBinding(draft, binding, contents))
    .flatMap(membersOf)
    .filter((member) => member.namespace === namespace.metadata.name);
  for (const account of draft.unkept(serviceAccounts)) {
    const isNamed = named.some(({ name }) => name === account.metadata.name);
    carryAccount(draft, account, serviceAccounts, isNamed);
  }
}

function membersOf({ metadata, roleRef, subjects = [] }: RoleBinding): Member[] {
  return subjects.map(({ kind, name, namespace }) => {
    // A ServiceAccount that names no namespace is in that of the binding.
    const home = kind === SERVICE_ACCOUNT.kind ? { namespace: namespace || metadata.namespace } : {};
    return { kind, name, ...home, role: roleRef.name } as Member;
  });
}

function carryBinding(draft: Draft, binding: RoleBinding, { roles, bindings }: NamespaceContents): boolean {
  const { kind, name } = binding.roleRef;
  const item = `${nameOf(binding)} to ${name}`;
  if (kind === ROLE.kind) {
    const role = roles.find(({ metadata }) => metadata.name === name);
    if (role && !keeperOf(role)) return carryObject(draft, binding, bindings);
    draft.note(Causes.roleMissing, item);
  } else if (draft.options.roles.includes(name)) {
    const members = nonEmpty(uniqueBy([...(draft.spec.members ?? []), ...membersOf(binding)], memberId));
    if (draft.take({ members })) return carryObject(draft, binding, bindings);
    draft.superseded.push(binding);
    return true;
  } else if (capsuleOwnerOf(binding) && name.startsWith('capsule-namespace-')) draft.note(Causes.capsuleRole, item);
  else draft.note(Causes.role, item, { role: name });
  return false;
}

/** One that no binding names is part of a workload, which its team must stay free to change. */
function carryAccount(draft: Draft, account: KubeObject, peers: readonly KubeObject[], isNamed: boolean): void {
  const { name } = account.metadata;
  const [labels, annotations] = [ownMarks(account, 'labels'), ownMarks(account, 'annotations')];
  const isGenerated = (secret: { name: string }): boolean =>
    secret.name.startsWith(name) && /^-(token|dockercfg)-[a-z0-9]{5}$/.test(secret.name.slice(name.length));
  const [mounted = [], pulled = []] = [account.secrets, account.imagePullSecrets].map((list) =>
    (list as { name?: string }[] | undefined)?.flatMap((secret) => (secret.name ? { name: secret.name } : [])),
  );
  const body = {
    automountServiceAccountToken: account.automountServiceAccountToken,
    secrets: nonEmpty(mounted.filter((secret) => !isGenerated(secret))),
    imagePullSecrets: nonEmpty(pulled.filter((secret) => !isGenerated(secret))),
  };
  // Kubernetes makes a plain one in every namespace.
  if (name === 'default' && !nonEmpty({ ...body, labels, annotations })) return;
  if (!isNamed) draft.note(Causes.unbound, nameOf(account));
  else if (carryObject(draft, account, peers, { body }))
    for (const secret of [...(body.secrets ?? []), ...(body.imagePullSecrets ?? [])])
      draft.note(Causes.secrets, `Secret ${secret.name}`);
}
