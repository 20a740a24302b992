/** One ConfigMap for each record, named `<name>.<uid>`. A record too long for one goes on in `<name>.<uid>.<part>`. */
import { ARCHIVE_NAMESPACE, Label } from '../api/names.js';
import { storedSize } from '../api/size.js';
import { CONFIG_MAP, type ConfigMap, NAMESPACE } from '../kube/builtin.js';
import { type KubeClient, NEVER_A_VERSION } from '../kube/client.js';
import { hasStatus, unlessRefused } from '../kube/errors.js';
import { compareVersions, describeObject, pointer } from '../kube/objects.js';
import { truncate } from '../util/text.js';
import { amended, Archive, collect, type Contents, namePart, recordIn } from './archive.js';
import { type Amendment, type ArchiveRecord, formatRecord, type RecordRef, spentClaim } from './record.js';

const DATA_KEY = 'record.json';
/** On the first ConfigMap of a long record: how many there are. */
const PARTS_KEY = 'parts';
const MOST_BYTES = 2 ** 20;
/** In code units, each of which may take six bytes in the request. */
const PART_LENGTH = 300_000;

export class ConfigMapArchive extends Archive {
  readonly location = `namespace ${ARCHIVE_NAMESPACE}`;

  /** The worker makes the namespace, so that deleting the installation cannot take it along. */
  async prepare(client: KubeClient): Promise<void> {
    if (await client.get(NAMESPACE, ARCHIVE_NAMESPACE)) return;
    const namespace = { apiVersion: 'v1', kind: NAMESPACE.kind, metadata: { name: ARCHIVE_NAMESPACE } };
    await unlessRefused(client.create(NAMESPACE, namespace), ({ status }) => status === 409);
  }

  async store(record: ArchiveRecord, client: KubeClient): Promise<void> {
    try {
      await write(record, client);
    } catch (error) {
      if (!hasStatus(error, 404)) throw error;
      await this.prepare(client);
      await write(record, client);
    }
    await this.trimAfter(record, client);
  }

  async amend(amendment: Amendment, client: KubeClient): Promise<void> {
    const versions = new Map<string, string | undefined>();
    const dataOf = async (suffix: string): Promise<ConfigMap['data']> => {
      const map = await client.get(CONFIG_MAP, nameOf(amendment) + suffix, ARCHIVE_NAMESPACE);
      versions.set(suffix, map?.metadata.resourceVersion);
      return map?.data;
    };
    const first = await dataOf('');
    let text = first?.[DATA_KEY] ?? '';
    for (let part = 2; part <= Number(first?.[PARTS_KEY]); part++) text += (await dataOf(`.${part}`))?.[DATA_KEY];
    const record = amended(text, amendment);
    if (!record) return;
    await write(record, client, versions);
    await this.trimAfter(record, client);
  }

  async read(client: KubeClient): Promise<Contents> {
    const maps = await client.list(CONFIG_MAP, { namespace: ARCHIVE_NAMESPACE, labelSelector: Label.record });
    // In the order of writing, which settles it when a name was deleted twice in one second.
    maps.sort((a, b) => compareVersions(a.metadata.resourceVersion, b.metadata.resourceVersion));
    const texts = new Map(maps.map(({ metadata, data }) => [metadata.name, data?.[DATA_KEY]]));
    const textOf = ({ metadata: { name }, data }: ConfigMap): string => {
      let text = texts.get(name) ?? '';
      for (let part = 2; part <= Number(data?.[PARTS_KEY]); part++) {
        if (!texts.has(`${name}.${part}`)) throw new Error(`its part ${name}.${part} is missing`);
        text += texts.get(`${name}.${part}`);
      }
      return text;
    };
    const firsts = maps.filter(({ metadata }) => metadata.labels?.[Label.record] !== 'part');
    const contents = await collect(firsts.map((map) => ({ source: describeObject(map), text: () => textOf(map) })));
    contents.records.sort((a, b) => String(a.deletedAt ?? '').localeCompare(String(b.deletedAt ?? '')));
    return contents;
  }

  protected async scan(visit: (record: ArchiveRecord) => void, client: KubeClient): Promise<void> {
    await client.snapshot(
      CONFIG_MAP,
      { namespace: ARCHIVE_NAMESPACE, labelSelector: `${Label.record}=true` },
      (map) => {
        const record = recordIn(map.data?.[DATA_KEY]);
        if (record) visit(record);
      },
    );
  }

  protected async remove(ref: RecordRef, client: KubeClient): Promise<void> {
    const map = await client.get(CONFIG_MAP, nameOf(ref), ARCHIVE_NAMESPACE);
    const record = recordIn(map?.data?.[DATA_KEY]);
    const claim = record && spentClaim(record)?.claim;
    if (!map || !claim) return;
    const label = { op: 'add', path: pointer('metadata', 'labels', Label.claim), value: claim } as const;
    const labelled = map.metadata.labels?.[Label.claim] ? map : await client.patch(CONFIG_MAP, map.metadata, [label]);
    await client.delete(CONFIG_MAP, labelled.metadata);
  }
}

/** Each write names a version, so one that lands late cannot undo a later one. `versions` are those that were read. */
async function write(
  record: ArchiveRecord,
  client: KubeClient,
  versions?: ReadonlyMap<string, string | undefined>,
): Promise<void> {
  const put = async (suffix: string, labels: object, data: object): Promise<void> => {
    const metadata = { name: nameOf(record) + suffix, namespace: ARCHIVE_NAMESPACE, labels: { ...labels } };
    const { apiVersion, kind } = CONFIG_MAP;
    const apply = (resourceVersion = NEVER_A_VERSION): Promise<unknown> =>
      client.apply(CONFIG_MAP, { apiVersion, kind, metadata: { ...metadata, resourceVersion }, data });
    try {
      await apply(versions?.get(suffix));
    } catch (error) {
      if (versions?.has(suffix) || !hasStatus(error, 409)) throw error;
      await apply((await client.get(CONFIG_MAP, metadata.name, ARCHIVE_NAMESPACE))?.metadata.resourceVersion);
    }
  };
  const [first = '', ...rest] = split(formatRecord(record));
  // The first comes last, so that a record is either whole or not there.
  for (const [index, text] of rest.entries())
    await put(`.${index + 2}`, { [Label.record]: 'part' }, { [DATA_KEY]: text });
  // Our policy lets the worker delete only a record that has a claim's label.
  const labels = { [Label.record]: 'true', [Label.claim]: spentClaim(record)?.claim };
  await put('', labels, { [DATA_KEY]: first, [PARTS_KEY]: rest.length > 0 ? String(rest.length + 1) : undefined });
}

function nameOf({ name, uid }: RecordRef): string {
  return `${namePart(name)}.${uid}`;
}

function split(text: string): string[] {
  if (Buffer.byteLength(text) <= MOST_BYTES && storedSize(text) <= 2 * MOST_BYTES) return [text];
  const parts: string[] = [];
  for (let rest = text; rest; rest = rest.slice(parts.at(-1)?.length)) parts.push(truncate(rest, PART_LENGTH));
  return parts;
}
