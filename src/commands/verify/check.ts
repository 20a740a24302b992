/** What a verification is made of. */
import type { Outcome } from '../../cli/verdicts.js';
import { explain } from '../../kube/errors.js';
import type { Stored } from '../../kube/objects.js';

export interface Check {
  name: string;
  verdict: Outcome;
  evidence: string;
}

export interface Target {
  kind: string;
  name: string;
  namespace?: string;
}

/** What a result remembers of an object, for `--since`. */
export interface Seen extends Target {
  uid: string;
  generation?: number;
  /** Of all but the status. */
  digest?: string;
}

export interface Question {
  target: Target;
  /** The UID that the object should have, or, with `deleted`, the one that should be gone. */
  uid?: string;
  deleted?: boolean;
  /** The objects of an earlier result. */
  earlier?: Seen[];
  /** Text that each pod's response must hold. */
  expect?: string;
}

/** One reading of the cluster. */
export interface Look {
  checks: Check[];
  /** The objects that the checks rest on. */
  objects: Stored[];
  /** Set if it went all the way down, so that an object which is not among them is gone. */
  whole?: boolean;
  /** Checks that ask the workload itself, and so are made only once. */
  probe?: () => Promise<Check[]>;
}

export const pass = (name: string, evidence: string): Check => ({ name, verdict: 'pass', evidence });
export const fail = (name: string, evidence: string): Check => ({ name, verdict: 'fail', evidence });
export const unknown = (name: string, evidence: string): Check => ({ name, verdict: 'unknown', evidence });
export const unread = (name: string, error: unknown): Check => unknown(name, `could not be read: ${explain(error)}`);
