/**
 * A team's side of loans, as a source of overlays.
 *
 * The team says in `status.share.loanRequest` what it lacks. The parent offers a quota, and charges it for as long as the team's
 * serial stays the same. The team answers in one status write, ahead of any raise: its share holds what it takes, and its serial
 * moves on. So an offer is used at most once, and from then on a loan is charged, lowered and given back like any other share.
 */
import {
  amountOf,
  canonicalResources,
  describeResources,
  keysAbove,
  largestOf,
  type ResourceList,
  resourcesFor,
  smaller,
} from '../../api/resource-list.js';
import type { TeamSpace, WaitingPods } from '../../api/teamspace.js';
import { ifUnread, type Readiness, soonest, stalled } from '../../apply/status.js';
import { ifPresent, type Read } from '../../kube/read.js';
import { entry, filterKeys, nonEmpty, sameJson } from '../../util/json.js';
import type { TeamInputs } from '../model/inputs.js';
import type {
  Overlay,
  OverlayBasis,
  OverlayContext,
  OverlayOutcome,
  Overlays,
  OverlaySource,
} from '../model/overlay.js';
import { type EffectiveSpec, hardLimits, type StatusPart, targetNamespace } from '../model/spec.js';
import { isAsleep } from '../quota/raises.js';
import { requestId } from './allocate.js';
import { keptLoan, loanChangesInMs, mayLackRoom, notedUse, requestWith, termsOf, wholeLoan } from './loan-size.js';

export interface LoanInputs extends Pick<TeamInputs, 'team' | 'parent' | 'options'> {
  /** What the objects needed that the quota has refused of late. */
  refused?: ResourceList[];
  waiting?: Read<WaitingPods[]>;
  /** Set while pods are being admitted. Kubernetes would miscount them if the loan changed now, so it stays as it is. */
  quotaSettlesInMs?: number;
}

export const LOAN_OVERLAYS: OverlaySource<LoanInputs> = {
  recorded: ({ status }) => (status?.loan ? [overlayOf(status.loan.hard, status.borrowed, true)] : []),
  resolve: resolveLoan,
};

export function burstNotReady({ burst }: EffectiveSpec, budget: ResourceList | undefined): Readiness | undefined {
  const keys = Object.keys(burst ?? {}).filter((key) => entry(budget, key) === undefined);
  const message = `burst names ${keys.join(', ')}, and no budget limits that, so there is nothing to borrow from. Add it to the budget of the family's parent, or take it out of burst.`;
  return keys.length > 0 ? stalled('BurstWithoutBudget', message) : undefined;
}

function overlayOf(hard: ResourceList, borrowed: ResourceList | undefined, started: boolean): Overlay {
  return {
    source: 'loan',
    description: `It borrows ${describeResources(borrowed)}`,
    atLeast: hard,
    charged: true,
    started,
  };
}

function resolveLoan(inputs: LoanInputs, context: OverlayContext, basis: OverlayBasis): Partial<Overlays> {
  const [{ team, parent, waiting, refused = [] }, { mode, spec, share }, { now }] = [inputs, basis, context];
  const [terms, recorded] = [termsOf(inputs, basis), LOAN_OVERLAYS.recorded(team)];
  if (mode === 'blocked') return { inForce: recorded };
  const { budget } = (parent ? ifPresent(parent)?.team : team)?.status ?? {};
  const allocation = entry(budget?.namespaces, targetNamespace(team));
  // The serial also stands for a raise of its own share, so that goes first.
  const mayAsk = share && mode === 'apply' && keysAbove(share.requested, share.hard).length === 0 && !context.inspects;
  const settlesInMs = terms && inputs.quotaSettlesInMs;
  const mayTake = mayAsk && !settlesInMs && allocation?.request === requestId(team, share);
  const offered = mayTake ? allocation.offered : undefined;
  const answered = share && { ...share, serial: share.serial + (offered ? 1 : 0), loanRequest: undefined };
  if (!terms || !share || !answered || !spec) {
    const over = ({ limited }: OverlayOutcome): StatusPart => ({
      status: { loan: undefined, ...(limited && { borrowed: undefined }) },
    });
    return { ending: recorded, share: answered, statusParts: [over] };
  }

  const { most, floor, used } = terms;
  const keys = Object.keys(most);
  const before = team.status?.share?.parent === share.parent ? team.status.loan : undefined;
  const contended = budget?.contended ?? [];
  const kept =
    context.inspects || settlesInMs ? wholeLoan(terms, before, share) : keptLoan(terms, before, share, contended, now);
  const limits = { ...floor, ...kept };
  const needsPods =
    mayAsk && !isAsleep(floor) && (share.loanRequest?.waiting !== undefined || mayLackRoom(terms, limits, refused));
  // Until the workloads can be read, what was last known of them holds.
  const pods = needsPods ? (ifPresent(waiting) ?? share.loanRequest?.waiting ?? []) : [];
  const { request: wanted, total } = requestWith(terms, kept, pods);
  const taken = resourcesFor(keysAbove(offered, limits), (key) => {
    const level = smaller(amountOf(offered, key), amountOf(wanted?.hard, key));
    return level > amountOf(limits, key) ? level : undefined;
  });
  const hard = nonEmpty({ ...kept, ...taken });
  const expected =
    nonEmpty(taken) &&
    resourcesFor(keys, (key) => smaller(amountOf(total, key), amountOf({ ...limits, ...taken }, key)));
  const loan = hard && { ...notedUse(before, largestOf([used], keys), expected, now), hard };
  const loanRequest = mayAsk ? requestWith(terms, hard ?? {}, pods).request : undefined;
  const next = {
    ...answered,
    hard: { ...share.hard, ...filterKeys(taken, (key) => keysAbove(taken, share.hard).includes(key)) },
    loanRequest,
  };

  const own = hardLimits(spec);
  const borrowed = hard && resourcesFor(Object.keys(hard), (key) => amountOf(hard, key) - amountOf(own, key));
  const isSame = sameJson(hard, before?.hard) && sameJson(borrowed, team.status?.borrowed);
  const changesInMs = loan && loanChangesInMs(loan, largestOf([used], keys), contended.length > 0, now);
  const requeueAfterMs = soonest(changesInMs, settlesInMs);
  return {
    inForce: hard ? [overlayOf(hard, borrowed, isSame)] : [],
    ending: isSame ? [] : recorded,
    share: context.inspects ? share : next,
    statusAhead: expected && { share: next, loan },
    needs: needsPods ? ['waiting'] : [],
    unread: needsPods ? ifUnread('the workloads', waiting) : undefined,
    statusParts: [({ limited }) => ({ status: { loan, ...(limited && { borrowed }) }, requeueAfterMs })],
  };
}

/** For the team's members. */
export function loanSummary({ status }: TeamSpace): {
  burst?: ResourceList;
  borrowed?: ResourceList;
  waitsForLoan?: true;
} {
  const burst = nonEmpty(canonicalResources(status?.applied?.burst));
  return { burst, borrowed: status?.borrowed, waitsForLoan: status?.share?.loanRequest?.waiting && true };
}
