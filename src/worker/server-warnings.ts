import type { KubeClient } from '../kube/client.js';
import type { KubeObject } from '../kube/objects.js';
import { firstSightings } from '../kube/warnings.js';
import type { EventSender } from '../runtime/events.js';
import type { Logger } from '../support/log.js';

const REASON = 'ServerWarning';
const MOST_EVENTS_PER_RECONCILE = 5;

interface ReconcileWarnings {
  onWarning: (text: string) => void;
  announce: (object: KubeObject | undefined, events: EventSender) => void;
}

/** Passes the API server's warnings on: each once to the log, and once as an Event to each object that caused it. */
export class ServerWarnings {
  private readonly isNewToLog = firstSightings();
  private readonly isNewToObject = firstSightings();

  /** It takes over the client's warnings, which would otherwise break into the log as plain text. */
  constructor(
    client: KubeClient,
    private readonly log: Logger,
  ) {
    client.transport.onWarning = (text) => this.write({}, text);
  }

  /** Collects for one reconcile, which knows its object only at the end. */
  during(kind: string, key: string): ReconcileWarnings {
    const texts: string[] = [];
    return {
      onWarning: (text) => {
        this.write({ kind, name: key }, text);
        if (texts.length < MOST_EVENTS_PER_RECONCILE && !texts.includes(text)) texts.push(text);
      },
      announce: (object, events) => {
        for (const message of texts)
          if (object && this.isNewToObject(`${object.metadata.uid} ${message}`))
            events.send(object, { type: 'Warning', reason: REASON, message });
      },
    };
  }

  private write(about: object, text: string): void {
    if (this.isNewToLog(text)) this.log.warn({ ...about, reason: REASON }, text);
  }
}
