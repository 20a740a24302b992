import { App } from 'cdk8s';
import type { Construct } from 'constructs';
import type { InstallProps } from '../src/api/installation.js';
import type { KubeObject } from '../src/kube/objects.js';
import { CrdsChart } from './crds.js';
import { DeploymentChart } from './deployment.js';
import { resolveOptions } from './options.js';
import { PoliciesChart } from './policies/chart.js';
import { RbacChart } from './rbac.js';

/**
 * Adds every chart of the installation. kubectl takes files in the order of their names: the worker is confined
 * before it has rights, and `kubectl delete -f dist/` meets the CRDs while the policy that guards them still stands.
 */
export function addInstallation(scope: Construct, props?: InstallProps): void {
  new CrdsChart(scope, '1-crds', props);
  if (resolveOptions(props).policies) new PoliciesChart(scope, '2-policies', props);
  new RbacChart(scope, '3-rbac', props);
  new DeploymentChart(scope, '4-deployment', props);
}

export function installationObjects(props?: InstallProps): KubeObject[] {
  const app = new App();
  addInstallation(app, props);
  return app.charts.flatMap((chart) => chart.toJson() as KubeObject[]);
}
