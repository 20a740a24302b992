/** Tells people what a reconcile did, in the log and through Events. One that changed nothing says nothing. */
import { inPreferredVersion } from '../api/kinds.js';
import type { ReconcileResult } from '../apply/reconcile.js';
import type { KubeClient } from '../kube/client.js';
import { describeObject } from '../kube/objects.js';
import { firstSightings } from '../kube/warnings.js';
import type { EventSender } from '../runtime/events.js';
import type { Logger } from '../util/log.js';

const SERVER_WARNING = 'ServerWarning';
const MOST_WARNINGS_PER_RECONCILE = 5;

/** `kubectl events --for` selects by the version that kubectl prefers. */
export const eventSubject = inPreferredVersion;

/** Each of the API server's warnings goes once to the log, and once as an Event to each object that caused it. */
export class Reporter {
  private readonly isNewToLog = firstSightings();
  private readonly isNewToObject = firstSightings();

  /** It takes over the client's warnings, which would otherwise break into the log as plain text. */
  constructor(
    client: KubeClient,
    private readonly log: Logger,
  ) {
    client.transport.onWarning = (text) => this.logWarning({}, text);
  }

  /** Collects for one reconcile, which knows its object only at the end. */
  during(
    kind: string,
    key: string,
  ): { onWarning: (text: string) => void; report: (result: ReconcileResult, sender: EventSender) => void } {
    const [about, warnings] = [{ kind, name: key }, new Set<string>()];
    return {
      onWarning: (text) => {
        this.logWarning(about, text);
        if (warnings.size < MOST_WARNINGS_PER_RECONCILE) warnings.add(text);
      },
      report: (result, sender) => {
        const [object, { events }] = [result.object && eventSubject(result.object), result];
        this.logResult(about, result);
        if (!object) return;
        for (const event of events) sender.send(object, event);
        for (const message of warnings)
          if (this.isNewToObject(`${object.metadata.uid} ${message}`))
            sender.send(object, { type: 'Warning', reason: SERVER_WARNING, message });
      },
    };
  }

  private logResult(about: object, { object, readiness, done, events, changed }: ReconcileResult): void {
    const { log } = this;
    for (const { type, reason, message } of events)
      if (reason !== readiness?.reason) log[type === 'Warning' ? 'warn' : 'info']({ ...about, reason }, message);
    for (const action of done) {
      if (action.type === 'store') log.info({ ...about, uid: object?.metadata.uid }, 'stored the record');
      else log.debug({ ...about, action: action.type }, describeObject(action.object));
    }
    if (readiness?.error) log.error({ ...about, reason: readiness.reason }, readiness.message);
    else if (readiness && changed)
      log[readiness.state === 'stalled' ? 'warn' : 'info']({ ...about, reason: readiness.reason }, readiness.message);
  }

  private logWarning(about: object, text: string): void {
    if (this.isNewToLog(text)) this.log.warn({ ...about, reason: SERVER_WARNING }, text);
  }
}
