/** The little of Grafana's JSON model that the dashboard uses. What is left out takes Grafana's default. */

export const DATASOURCE = { type: 'prometheus', uid: '${datasource}' };

const COLUMNS = 24;
const HEIGHTS = { stat: 4, timeseries: 8, bargauge: 9, table: 8 };

/** A `dateTimeFromNow` is in milliseconds. */
type Unit = 'none' | 'string' | 'percentunit' | 'bytes' | 's' | 'ops' | 'reqps' | 'dateTimeFromNow';

/** Each colour holds from its value up. Below the first, a panel is green. */
type Steps = [value: number, color: 'green' | 'orange' | 'red'][];

export interface Look {
  description?: string;
  unit?: Unit;
  steps?: Steps;
  /** Shown where a query may rightly find nothing. */
  noValue?: string;
  /** A start of its own, in place of the time picker's. */
  timeFrom?: string;
}

interface Query {
  expr: string;
  legendFormat?: string;
  format?: 'table';
}

export interface Panel {
  type: keyof typeof HEIGHTS;
  title: string;
  description?: string;
  timeFrom?: string;
  datasource: typeof DATASOURCE;
  targets: (Query & { refId: string; instant: boolean; range: boolean })[];
  fieldConfig: { defaults: object; overrides: object[] };
  options?: object;
  transformations?: { id: string; options: object }[];
}

interface Row {
  type: 'row';
  title: string;
  collapsed: false;
  panels: [];
}

export type Placed = (Panel | Row) & { id: number; gridPos: { x: number; y: number; w: number; h: number } };

function panel(type: Panel['type'], title: string, queries: Query[], look: Look, defaults?: object): Panel {
  const { description, timeFrom, unit = 'none', noValue, steps = [] } = look;
  const instant = type !== 'timeseries';
  const thresholds = {
    mode: 'absolute',
    steps: [{ value: null, color: 'green' }, ...steps.map(([value, color]) => ({ value, color }))],
  };
  return {
    type,
    title,
    description,
    timeFrom,
    datasource: DATASOURCE,
    targets: queries.map((query, i) => ({ refId: String.fromCharCode(65 + i), ...query, instant, range: !instant })),
    fieldConfig: { defaults: { unit, noValue, thresholds, ...defaults }, overrides: [] },
  };
}

const FILTERABLE = { custom: { filterable: true } };
const LATEST = { reduceOptions: { calcs: ['lastNotNull'] } };

/** With a `legend`, it shows that in place of the number. */
export function stat(title: string, expr: string, { legend, ...look }: Look & { legend?: string } = {}): Panel {
  const options = { ...LATEST, graphMode: 'none', textMode: legend ? 'name' : 'value' };
  return { ...panel('stat', title, [{ expr, legendFormat: legend }], look), options };
}

/** The queries are by their legends. */
export function graph(title: string, queries: Record<string, string>, look: Look = {}): Panel {
  const targets = Object.entries(queries).map(([legendFormat, expr]) => ({ expr, legendFormat }));
  return panel('timeseries', title, targets, look, { min: 0 });
}

/** For shares of a whole. Each bar is named after these labels. */
export function bars(title: string, labels: string[], expr: string, look: Look = {}): Panel {
  // Grafana shows no legend on a bar that is alone, but does show a display name.
  const displayName = labels.map((label) => `\${__field.labels.${label}}`).join(' ');
  return {
    ...panel('bargauge', title, [{ expr }], { unit: 'percentunit', ...look }, { min: 0, max: 1, displayName }),
    options: { ...LATEST, orientation: 'horizontal', displayMode: 'basic', text: { titleSize: 12, valueSize: 12 } },
  };
}

/** A column for each label, and one for the value if `value` gives its heading. */
export function table(title: string, expr: string, { value, unit, ...look }: Look & { value?: string } = {}): Panel {
  // Grafana reads a label such as 0815 as a number unless its unit says otherwise.
  const made = panel('table', title, [{ expr, format: 'table' }], { ...look, unit: 'string' }, FILTERABLE);
  if (value) made.fieldConfig.overrides.push(unitOf(value, unit ?? 'none'));
  const options = { excludeByName: { Time: true, Value: !value }, indexByName: {}, renameByName: { Value: value } };
  return { ...made, transformations: [{ id: 'organize', options }] };
}

function unitOf(column: string, unit: Unit): object {
  return { matcher: { id: 'byName', options: column }, properties: [{ id: 'unit', value: unit }] };
}

/** Each row is some lines of panels, and the panels of a line share its width. */
export function layOut(rows: Record<string, Panel[][]>): Placed[] {
  const placed: Placed[] = [];
  let y = 0;
  const place = (line: (Panel | Row)[], h: number): void => {
    const edge = (index: number): number => Math.round((index * COLUMNS) / line.length);
    for (const [i, each] of line.entries())
      placed.push({ id: placed.length + 1, ...each, gridPos: { x: edge(i), y, w: edge(i + 1) - edge(i), h } });
    y += h;
  };
  for (const [title, lines] of Object.entries(rows)) {
    place([{ type: 'row', title, collapsed: false, panels: [] }], 1);
    for (const line of lines) place(line, Math.max(...line.map(({ type }) => HEIGHTS[type])));
  }
  return placed;
}
