import { type ApiObject, App, Chart, type ChartProps, JsonPatch } from 'cdk8s';
import type { KubeObject } from '../kube/objects.js';

/** A chart in memory. Each gets an App of its own, because synthesis in a shared one takes quadratic time. */
export function newChart(props: ChartProps): Chart {
  return new Chart(new App(), 'chart', props);
}

/** Not `chart.toJson()`, which first validates and sorts a graph of dependencies that these charts do not have. */
export function synthesize(chart: Chart): KubeObject[] {
  return chart.apiObjects.map((object) => object.toJson() as KubeObject);
}

/** Sets a map whose keys users choose. It goes past cdk8s' own conversion, which throws on a key named `constructor`. */
export function setUserMap(object: ApiObject, path: string, map: Record<string, string>): void {
  if (Object.keys(map).length > 0) object.addJsonPatch(JsonPatch.add(path, map));
}
