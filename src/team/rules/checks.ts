/**
 * The rules as CEL. The admission policies carry this text, and `violations` and `plan` evaluate it. It has nothing of any
 * team in it: a rule's entries, and a manifest's values, are only ever compared as data.
 */
import { Label } from '../../api/names.js';
import { MOST_IMAGE_SEGMENTS, MOST_WILDCARD_LABELS, type Rules } from '../../api/rules.js';
import { HAS_REGISTRY } from './entries.js';
import { type MarkName, markKey } from './marks.js';

export interface Check {
  rule: Exclude<keyof Rules, 'mode'>;
  /** Whether it applies. @default the namespace has the rule */
  when?: string;
  /** Besides the rule's own, the marks that it reads as lists. */
  reads?: MarkName[];
  /** A list that names each field and value of the subject `o` that breaks the rule. */
  findings: string;
  /** What the rule asks, reading on from its name. @default its list */
  asks?: string;
}

export const isSet = (name: MarkName): string => `'${markKey(name)}' in variables.marks`;
export const textOf = (name: MarkName): string => `variables.marks[?'${markKey(name)}'].orValue('')`;
const listOf = (name: MarkName): string => `variables.${name}`;

/** `field "value"`. */
const named = (field: string, value: string): string => `'${field} "' + ${value} + '"'`;
const quoted = (names: string[]): string => `[${names.map((name) => `'${name}'`).join(', ')}]`;
/** A list of the optional's value, if it has one. */
const ifThere = (optional: string): string => `(${optional}.hasValue() ? [${optional}.value()] : [])`;
export const kindIs = (...kinds: string[]): string => `request.kind.kind in ${quoted(kinds)}`;

const IMAGES = [
  ...['initContainers', 'containers', 'ephemeralContainers'].map((list) => `o.spec.?${list}.orValue([])`),
  "o.spec.?volumes.orValue([]).map(v, has(v.image), {'name': v.name, 'image': v.image.?reference.orValue('')})",
].join(' + ');
const IMAGE = "c.?image.orValue('')";
const imagesUnless = (admitted: string): string =>
  `(${IMAGES}).map(c, !(${admitted}), ${named('image', IMAGE)} + ' of ' + c.name)`;

/** A name's prefixes or suffixes are looked up in a list, so that a longer list costs no more. */
const anyUpTo = (most: number, lookup: (parts: number) => string): string =>
  Array.from({ length: most }, (_, index) => lookup(index + 1)).join(' || ');

const FROM_ALLOWED_PATH =
  `[${IMAGE}.find('^([^/]+/)*[^/:@]+')].exists(written, ` +
  `[(written.matches('${HAS_REGISTRY}') ? written : 'docker.io/' + written).lowerAscii()].exists(full, ` +
  "[(full.matches('^(index[.])?docker[.]io/[^/]*$') ? 'docker.io/library/' + full.split('/')[1] : " +
  "full.startsWith('index.docker.io/') ? full.substring(6) : full) + '/'].exists(name, " +
  anyUpTo(MOST_IMAGE_SEGMENTS, (n) => `name.find('^([^/]*/){${n}}') in ${listOf('images')}`) +
  ')))';

const HAS_VERSION =
  `${textOf('imageVersion')} == 'Digest' ? ${IMAGE}.matches('@[^/:@]+:[0-9a-fA-F]{32,}$') : ` +
  `${IMAGE}.matches(':[^/:]+$') && !${IMAGE}.endsWith(':latest')`;

const podClass = (rule: 'priorityClasses' | 'runtimeClasses', field: string): Check => ({
  rule,
  findings: `[o.spec.?${field}.orValue('')].map(n, n != '' && !(n in ${listOf(rule)}), ${named(field, 'n')})`,
});

/** Kubernetes adds the first two to every pod, and the others to those of a DaemonSet. */
const NODE_CONDITIONS =
  'not-ready|unreachable|disk-pressure|memory-pressure|pid-pressure|unschedulable|network-unavailable';
const TOLERATIONS = 'o.spec.?tolerations.orValue([])';
const KEY = "t.?key.orValue('')";
const TAINT = `(t.?operator.orValue('') in ['', 'Equal'] ? t.key + '=' + t.?value.orValue('') : t.key)`;

/** Either would get a pod onto any node. */
const ANY_NODE =
  `[o.spec.?nodeName.orValue('')].map(n, n != '', ${named('nodeName', 'n')} + ', which goes past the scheduler') + ` +
  `(${TOLERATIONS}.exists(t, ${KEY} == '') ? ['a toleration with no key, which tolerates every taint'] : [])`;

const selects = (value: string): string => `key + '=' + ${value} in ${listOf('nodeSelector')}`;
const TERMS =
  'o.spec.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([])';
/** Any one term is enough for a node. A DaemonSet's controller replaces the terms, so its pods would have none. */
const SELECTS_BY_AFFINITY =
  `!(${kindIs('DaemonSet')}) && size(${TERMS}) > 0 && ${TERMS}.all(term, term.?matchExpressions.orValue([]).exists(e, ` +
  `e.key == key && e.operator == 'In' && e.values.all(v, ${selects('v')})))`;
const SELECTOR = 'o.spec.?nodeSelector.orValue({})';

const STORAGE_ANNOTATION = 'volume.beta.kubernetes.io/storage-class';
const INGRESS_ANNOTATION = 'kubernetes.io/ingress.class';

/** The field and the older annotation both count, since controllers differ in which they prefer. */
function classFindings(rule: MarkName, subject: string, field: string, annotation: string): string {
  const given = {
    [field]: `${subject}.spec.?${field}`,
    [`annotation ${annotation}`]: `${subject}.?metadata.?annotations[?'${annotation}']`,
  };
  return Object.entries(given)
    .map(([where, optional]) => `${ifThere(optional)}.map(n, !(n in ${listOf(rule)}), ${named(where, 'n')})`)
    .join(' + ');
}

/** By now admission has filled in the cluster's default, if there is one. */
function objectClass(
  rule: 'storageClasses' | 'ingressClasses',
  kind: string,
  field: string,
  annotation: string,
): Check {
  const has = `has(o.spec.${field}) || '${annotation}' in o.metadata.?annotations.orValue({}) || '' in ${listOf(rule)}`;
  return {
    rule,
    when: `${kindIs(kind)} && ${isSet(rule)}`,
    findings: `${classFindings(rule, 'o', field, annotation)} + (${has} ? [] : ['no ${field}'])`,
  };
}

/** Their claims would be refused later, and the pod would wait in silence. One that names no class gets the default. */
const CLAIM_TEMPLATES =
  'o.spec.?volumes.orValue([]).map(v, has(v.ephemeral), v.ephemeral.volumeClaimTemplate) + object.spec.?volumeClaimTemplates.orValue([])';

/** For a pod, or the template of one. */
export const POD_CHECKS: Check[] = [
  { rule: 'images', findings: imagesUnless(FROM_ALLOWED_PATH) },
  {
    rule: 'imageVersion',
    findings: imagesUnless(HAS_VERSION),
    asks: `${textOf('imageVersion')} == 'Digest' ? 'needs a digest' : 'needs a digest, or a tag other than latest'`,
  },
  podClass('priorityClasses', 'priorityClassName'),
  podClass('runtimeClasses', 'runtimeClassName'),
  {
    rule: 'tolerations',
    findings:
      `${ANY_NODE} + ${TOLERATIONS}.map(t, !${KEY}.matches('^(node[.]kubernetes[.]io/(${NODE_CONDITIONS}))?$') && ` +
      `!(t.key in ${listOf('tolerations')}) && !(${TAINT} in ${listOf('tolerations')}), ${named('toleration', TAINT)})`,
  },
  {
    rule: 'nodeSelector',
    findings:
      `(${isSet('tolerations')} ? [] : ${ANY_NODE}) + ${listOf('nodeSelector')}.map(key, !key.contains('=') && ` +
      `!(key in ${SELECTOR} ? ${selects('o.spec.nodeSelector[key]')} : ${SELECTS_BY_AFFINITY}), ` +
      `key in ${SELECTOR} ? ${named('nodeSelector', "key + '=' + o.spec.nodeSelector[key]")} : ${named('no nodeSelector', 'key')})`,
    asks: `'needs one value for each key: ' + ${textOf('nodeSelector')}.findAll('[^,]*=[^,]*').join(', ')`,
  },
  {
    rule: 'requiredLabels',
    findings: `${listOf('requiredLabels')}.map(key, !(key in o.?metadata.?labels.orValue({})), ${named('no label', 'key')})`,
    asks: `'needs ' + ${listOf('requiredLabels')}.join(', ')`,
  },
  {
    rule: 'storageClasses',
    findings: `(${CLAIM_TEMPLATES}).map(claim, (${classFindings('storageClasses', 'claim', 'storageClassName', STORAGE_ANNOTATION)}).join(', ')).filter(f, f != '')`,
  },
];

const HEX_GROUPS = ".split(':').map(g, g != '', ('0000' + g).substring(size(g))).join('')";
/** The address `a` in the form of `boundsOf`. One that could be read in two ways has none. */
const PADDED_ADDRESS =
  "a.matches('^((0|[1-9][0-9]{0,2})([.]|$)){4}$') ? a.split('.').map(n, ('000' + n).substring(size(n))).join('') : " +
  "!a.matches('^([0-9a-fA-F]{0,4}(:|$))+$') ? '' : " +
  `[(a.lowerAscii() + '::').split('::').map(half, half${HEX_GROUPS})].map(h, h[0] + '${'0'.repeat(32)}'.substring(size(h[0]) + size(h[1])) + h[1])[0]`;

export const OUTSIDE_RANGES: Check = {
  rule: 'externalIPs',
  when: `${kindIs('Service')} && (${isSet('externalIPs')} || namespaceObject.metadata.labels[?'${Label.podSecurity}'].orValue('') != 'privileged')`,
  reads: ['externalIPBounds'],
  findings:
    `o.spec.?externalIPs.orValue([]).map(a, ![${PADDED_ADDRESS}].exists(padded, ${listOf('externalIPBounds')}.exists(range, ` +
    `size(range) == 2 * size(padded) + 1 && range.substring(0, size(padded)) <= padded && padded <= range.substring(size(padded) + 1))), ${named('externalIPs', 'a')})`,
};

const UNDER_A_WILDCARD = anyUpTo(
  MOST_WILDCARD_LABELS,
  (n) => `'*' + name.find('([.][^.]+){${n}}$') in ${listOf('hosts')}`,
);

/** `*.` stands for any depth, and a host may be a wildcard itself. */
const hostsIn = (field: string, list: string): string =>
  `${list}.map(h, ![h.lowerAscii().find('^.*[^.]')].exists(name, name in ${listOf('hosts')} || ` +
  `${UNDER_A_WILDCARD}), h == '' ? 'no ${field}' : ${named(field, 'h')})`;

const INGRESS_HOSTS = [
  hostsIn('host', "o.spec.?rules.orValue([]).map(r, r.?host.orValue(''))"),
  hostsIn('TLS host', "o.spec.?tls.orValue([]).map(t, t.?hosts.orValue([]).join(' ')).join(' ').findAll('[^ ]+')"),
  "(size(o.spec.?rules.orValue([])) == 0 ? ['a defaultBackend with no host'] : [])",
].join(' + ');

/** With `Subdomain`, it takes all the siblings of its host. */
const ROUTE_HOSTS = hostsIn(
  'host',
  "[o.spec.?host.orValue('')].map(own, o.spec.?wildcardPolicy.orValue('') == 'Subdomain' ? '*' + own.find('[.].*') : own)",
);

/** With none, it takes those of its Gateway. A route of a mesh is attached to Services, and takes no host. */
const GATEWAY_HOSTS = hostsIn(
  'hostname',
  "(size(o.spec.?hostnames.orValue([])) > 0 ? o.spec.hostnames : size(o.spec.?parentRefs.orValue([])) > 0 && o.spec.parentRefs.all(p, p.?kind.orValue('') == 'Service') ? [] : [''])",
);

export const serviceTypes = (kind: string, type: string): Check => ({
  rule: 'serviceTypes',
  when: `${kindIs(kind)} && ${isSet('serviceTypes')}`,
  findings: `[${type}].map(t, !(t in ${listOf('serviceTypes')}), ${named('type', 't')})`,
});

export const OBJECT_CHECKS: Check[] = [
  serviceTypes('Service', "o.spec.?type.orValue('ClusterIP')"),
  OUTSIDE_RANGES,
  {
    rule: 'hosts',
    when: `!(${kindIs('Service', 'PersistentVolumeClaim')}) && ${isSet('hosts')}`,
    findings: `${kindIs('Ingress')} ? ${INGRESS_HOSTS} : ${kindIs('Route')} ? ${ROUTE_HOSTS} : ${GATEWAY_HOSTS}`,
  },
  objectClass('ingressClasses', 'Ingress', 'ingressClassName', INGRESS_ANNOTATION),
  objectClass('storageClasses', 'PersistentVolumeClaim', 'storageClassName', STORAGE_ANNOTATION),
];
