/** Rules at their limits, and where the cluster is not the usual one. */
import { expect, test } from '@jest/globals';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { DEPLOYMENT, NAMESPACE } from '../../src/kube/builtin.js';
import { admission, ADMITTED, refused, warned } from '../support/admission.js';
import { useCluster } from '../support/cluster.js';
import { core, team, teamClass } from '../support/objects.js';
import { eventually } from '../support/wait.js';
import { ingress, kindOfObject, pod, serviceOf, workload } from '../support/workloads.js';

const cluster = useCluster({ apiServerFlags: ['--feature-gates=ImageVolume=true'] });
const unguarded = useCluster({ install: { policies: false }, own: true, controllerManager: false });

const answerTo = (object) => admission(cluster.admin, kindOfObject(object), object);
const times = (count: number, make) => Array.from({ length: count }, (_, index) => make(index));

test('an image volume counts as an image', async () => {
  await cluster.provision(team('a', { podSecurity: 'privileged', rules: { images: ['localhost/'] } }));
  const mounting = (reference: string) => pod('team-a', { volumes: [{ name: 'model', image: { reference } }] });
  await eventually(async () => expect(await answerTo(mounting('localhost/model:1'))).toEqual(ADMITTED));
  expect(await answerTo(mounting('evil.com/model:1'))).toEqual(refused('image "evil.com/model:1" of model'));
});

test("with every list full in class, parent and team, the largest objects stay within CEL's cost", async () => {
  const image = (layer, i) => `registry.${layer}.example.com/platform/business-unit/product-${i}/component`;
  const host = (layer, i) => `service-${i}.${layer}.apps.production.example.com`;
  const key = (layer, i) => `${layer}.example.com/key-${i}`;
  const full = (layer: string, net: number) => {
    const names = times(64, (i) => `${layer}-class-${i}`);
    return {
      images: times(256, (i) => image(layer, i)),
      imageVersion: 'Digest',
      externalIPs: times(64, (i) => `2001:db8:${net}:${i}::/64`),
      hosts: times(256, (i) => `*.${host(layer, i)}`),
      ...{ ingressClasses: names, storageClasses: names, priorityClasses: names, runtimeClasses: names },
      tolerations: times(64, (i) => `${key(layer, i)}=value`),
      nodeSelector: Object.fromEntries(times(16, (i) => [key(layer, i), times(64, (value) => `pool-${value}`)])),
      requiredLabels: times(64, (i) => key(layer, i)),
    };
  };
  const layers = ['class', 'parent', 'team'];
  await cluster.admin.create(TEAMSPACE_CLASS, teamClass('full', { defaults: { rules: full('class', 1) } }));
  await cluster.provision(team('parent', { className: 'full', rules: full('parent', 2) }));
  await cluster.provision(team('full', { parent: 'parent', cpu: 'unlimited', rules: full('team', 3) }));

  const each = (count: number, value: string) =>
    Object.fromEntries(layers.flatMap((layer) => times(count, (i) => [key(layer, i), value])));
  const specOf = (layer: string) => ({
    containers: times(400, (i) => ({ name: `c${i}`, image: `${image(layer, 255)}/a/b:1@sha256:${'a'.repeat(64)}` })),
    tolerations: times(64, (i) => ({ key: key(layer, i), value: 'value' })),
    nodeSelector: each(16, 'pool-63'),
  });
  const objectsOf = (layer: string, net: number) => [
    core('Pod', 'p', { namespace: 'team-full', labels: each(64, '') }, { spec: specOf(layer) }),
    workload(DEPLOYMENT, 'team-full', specOf(layer), each(64, '')),
    serviceOf('team-full', { externalIPs: times(32, (i) => `2001:db8:${net}:63::${i + 1}`) }),
    ingress('team-full', {
      ingressClassName: 'team-class-63',
      rules: times(100, (i) => ({ host: `www-${i}.${host(layer, 255)}` })),
      tls: [{ hosts: times(100, (i) => `www-${i}.${host(layer, 255)}`) }],
    }),
  ];
  const [fitting, breaking] = [objectsOf('team', 3), objectsOf('other', 4)];
  await eventually(async () => expect((await answerTo(fitting[0])).message).not.toContain('serviceaccount'));
  expect(await Promise.all(fitting.map(answerTo))).toEqual(Array(4).fill(ADMITTED));
  expect(await Promise.all(breaking.map(answerTo))).toEqual([
    refused('TeamSpace full: image "registry.other.example.com'),
    warned('TeamSpace full, and will be refused: image "registry.other.example.com'),
    refused('externalIPs "2001:db8:4:63::1"'),
    refused('TeamSpace full: host "www-0.service-255.other'),
  ]);
});

test('with no policies, a team with rules gets no namespace in which they would not hold', async () => {
  await unguarded.admin.create(TEAMSPACE, team('a', { rules: { images: [] } }));
  await unguarded.reconcile();
  await unguarded.reaches('a', 'RulesNotEnforced');
  expect(await unguarded.admin.get(NAMESPACE, 'team-a')).toBeUndefined();
});
