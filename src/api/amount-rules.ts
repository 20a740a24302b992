/**
 * Refuses the quota keys and amounts that Kubernetes would ignore, misread or refuse. An object that was stored with one
 * goes on as it is.
 *
 * The API server prices a rule as if an integer-or-string were megabytes long, so these look only at how an amount ends,
 * and at the number that it converts to.
 */
import { usualResources } from './object-kinds.js';
import { ADMISSION_ONLY, type Rule, SPELLING } from './schema.js';

const CORE_COUNTS =
  'pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|' +
  'limitranges|endpoints|podtemplates';
const DOTLESS_GROUP_COUNTS =
  '(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|' +
  'poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling';
const COUNTED = `^count/(${CORE_COUNTS}|${DOTLESS_GROUP_COUNTS}|[-a-z0-9]+([.][-a-z0-9]+){2,})$`;
/** Events are never counted, and a version is no part of a key. */
const UNCOUNTED = '^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])';
const PREFIXED =
  '^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|' +
  '[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$';
const HUGE_PAGES = '^(requests[.])?hugepages-';

const CPU_KEY = '^((requests|limits)[.])?cpu$';
const BYTES_KEY = `^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|${HUGE_PAGES}`;

const endsIn = (amount: string, ...suffixes: string[]): string =>
  `(${suffixes.map((suffix) => `${amount}.endsWith('${suffix}')`).join(' || ')})`;
const isNumber = (amount: string): string => `type(${amount}) in [int]`;
const isLarge = (amount: string): string => endsIn(amount, 'M', 'G', 'T', 'P', 'E', 'i');
const isSmall = (amount: string): string => endsIn(amount, 'm', 'u', 'n');
/** What is no quantity at all is another rule's to refuse. */
const isPlain = (amount: string): string =>
  `(${amount} >= '.' && ${amount} < ':' && ${endsIn(amount, '.', ...'0123456789')})`;

interface Check {
  /** For an integer-or-string, and for text that is known to be a quantity. */
  holds: (amount: string) => string;
  message: string;
  spelling?: (amount: string) => string | undefined;
}

const CORES: Check = {
  holds: (amount) => `(${isNumber(amount)} || !${isLarge(amount)})`,
  message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"',
  spelling: (amount) => /^\d+(?=Mi?$)/.exec(amount)?.[0].concat('m'),
};

/** Kubernetes itself respells 1.1Gi in thousandths, so a long number of those is meant. */
const BYTES: Check = {
  holds: (amount) =>
    `(${isNumber(amount)} || ${isPlain(amount)} ? double(${amount}) == 0.0 || double(${amount}) >= 100000.0 : !${isSmall(amount)} || size(${amount}) > 9)`,
  message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"',
  spelling: (amount) =>
    /^[\d.]+(?=m?$)/.exec(amount)?.[0].concat(amount.endsWith('m') || Number(amount) > 64 ? 'Mi' : 'Gi'),
};

const WHOLE: Check = {
  holds: (amount) =>
    `(${isNumber(amount)} || (${isPlain(amount)} ? double(${amount}) > 1e15 || double(${amount}) == double(int(double(${amount}))) : !${isSmall(amount)} || ${amount}.endsWith('000m')))`,
  message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"',
};

function admissionRule(rule: string, message: string, spelling: Rule[typeof SPELLING]): Rule {
  return { rule, message, [ADMISSION_ONLY]: true, [SPELLING]: spelling };
}

const onValue = ({ holds, message, spelling }: Check): Rule => admissionRule(holds('self'), message, spelling);
const onValues = (concerns: string, { holds, message, spelling }: Check): Rule =>
  admissionRule(`self.all(k, !(${concerns}) || ${holds('self[k]')})`, message, spelling);
const onKeys = (holds: string, message: string, spelling: (key: string) => string | undefined): Rule =>
  admissionRule(`self.all(k, ${holds})`, message, (_, key = '') => spelling(key));

export const CORES_RULE = onValue(CORES);
export const BYTES_RULE = onValue(BYTES);

/** For a LimitRange's maps. */
export const LIMIT_RULES = [onValues(`k.matches('${CPU_KEY}')`, CORES), onValues(`k.matches('${BYTES_KEY}')`, BYTES)];

export const QUOTA_RULES: Rule[] = [
  onKeys(
    `!k.contains('/') || k.matches('${PREFIXED}')`,
    'Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"',
    (key) => (/storage/.test(key) ? undefined : `requests.${key.replace(/^limits\./, '')}`),
  ),
  onKeys(
    `!k.startsWith('count/') || (k.matches('${COUNTED}') && !k.matches('${UNCOUNTED}'))`,
    'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"',
    countSpelling,
  ),
  onKeys(
    `!k.matches('${HUGE_PAGES}') || k.matches('-[1-9][0-9]*[KMG]i$')`,
    'a size of huge pages is written as in "hugepages-2Mi"',
    (key) => /^.*-\d+[KMG]/.exec(key)?.[0].concat('i'),
  ),
  ...LIMIT_RULES,
  onValues(`k.contains('/') || !k.matches('${CPU_KEY}|${BYTES_KEY}')`, WHOLE),
];

function countSpelling(key: string): string | undefined {
  const [word = ''] = key.slice('count/'.length).toLowerCase().split('.');
  const found = usualResources().find(({ plural }) => [plural, plural.replace(/s$/, '')].includes(word));
  return found && `count/${[found.plural, found.group].filter(Boolean).join('.')}`;
}
