import { ArrowLeftRight } from 'lucide';
import type { JSX } from 'preact';
import { auditDetail, LATENCY_NOTE, millisecondsText } from '../../shared/audit-wording';
import { counted, oneLine } from '../../shared/plain-text';
import type { AuditEntry } from '../../shared/protocol/audit';
import type { Input } from '../../shared/protocol/methods';
import { isTaskless } from '../../shared/owner';
import { taskHref, withQuery } from '../app/router';
import { useAddress } from '../app/services';
import { useRead } from '../data/use-read';
import { Empty } from '../ui/empty';
import { FilterLinks, useFilter } from '../ui/filter-links';
import { Loaded } from '../ui/loaded';
import { OlderLinks } from '../ui/older-links';
import { Page } from '../ui/page';
import { Time } from '../ui/time';

const TITLES = {
  all: 'All',
  requests: 'Model requests',
  egress: 'Connections',
  denied: 'Denied',
  failed: 'Failed',
};
const FILTERS: Record<keyof typeof TITLES, Input<'lazy/stats/audit'>> = {
  all: {},
  requests: { kind: 'request' },
  egress: { kind: 'egress' },
  denied: { outcome: 'denied' },
  failed: { outcome: 'failed' },
};
const TONES = { allowed: '', denied: 'warn', failed: 'bad' };
const KINDS = { request: 'Model request', denial: 'Tool call', egress: 'Connection' };

/** What has passed the proxy, for the project or for the task in the address. */
export function TrafficPage(): JSX.Element {
  const address = useAddress();
  const task = address.query.get('task') ?? undefined;
  return (
    <Page title="Traffic">
      {task !== undefined && (
        <p>
          Only <a href={taskHref(task)}>{oneLine(task)}</a>.{' '}
          <a href={withQuery(address, { task: null, before: null })}>Show every task</a>
        </p>
      )}
      <Latency task={task} />
      <h2>Audit trail</h2>
      <FilterLinks label="Entries" name="show" choices={TITLES} resets="before" />
      <Trail task={task} />
    </Page>
  );
}

function Latency({ task }: { task: string | undefined }): JSX.Element | null {
  const { endpoints = [], from = null } = useRead('lazy/stats/latency', { task }).value ?? {};
  if (from === null) return null;
  return (
    <>
      <h2>Latency</h2>
      <table class="table" aria-label="Latency">
        <thead>
          <tr>
            <th>Endpoint</th>
            <th>Requests</th>
            <th>Failed</th>
            <th class="wide-only">As fallback</th>
            <th>First byte</th>
            <th class="wide-only">First byte, p95</th>
            <th class="wide-only">Whole answer</th>
            <th class="wide-only">Whole answer, p95</th>
          </tr>
        </thead>
        <tbody>
          {endpoints.map(({ endpoint, requests, failed, asFallback, firstByteMs, totalMs }) => (
            <tr key={endpoint}>
              <td class="mono breaks">{endpoint}</td>
              <td>{requests}</td>
              <td>{failed}</td>
              <td class="wide-only">{asFallback}</td>
              <td>{millisecondsText(firstByteMs?.p50)}</td>
              <td class="wide-only">{millisecondsText(firstByteMs?.p95)}</td>
              <td class="wide-only">{millisecondsText(totalMs?.p50)}</td>
              <td class="wide-only">{millisecondsText(totalMs?.p95)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="muted small">
        Medians and 95th percentiles. {LATENCY_NOTE} The oldest request: <Time at={from} />.
      </p>
    </>
  );
}

function Trail({ task }: { task: string | undefined }): JSX.Element {
  const address = useAddress();
  const cursor = address.query.get('before') ?? undefined;
  const filter = FILTERS[useFilter('show', TITLES)];
  return (
    <Loaded reading={useRead('lazy/stats/audit', { ...filter, task, cursor })}>
      {({ items, next, retentionDays }) => (
        <>
          {items.length === 0 ? (
            <Empty icon={ArrowLeftRight} title="No entries">
              The proxy records each model request, denied tool call and connection, and keeps the
              record for up to {counted(retentionDays, 'day')}.
            </Empty>
          ) : (
            <ul class="rows" aria-label="Audit trail">
              {items.map((entry) => (
                <EntryRow key={entry.id} entry={entry} />
              ))}
            </ul>
          )}
          <OlderLinks next={next} />
        </>
      )}
    </Loaded>
  );
}

function EntryRow({ entry }: { entry: AuditEntry }): JSX.Element {
  const { kind, outcome, target, task, at } = entry;
  const detail = auditDetail(entry);
  return (
    <li class="stack tight">
      <div class="row">
        <span class={`badge ${TONES[outcome]}`}>{outcome}</span>
        <span class="grow mono">{oneLine(target)}</span>
        {isTaskless(task) ? (
          <span class="mono">{task}</span>
        ) : (
          <a class="mono" href={taskHref(task)}>
            {task}
          </a>
        )}
        <span class="muted small">
          <Time at={at} />
        </span>
      </div>
      <p class="muted small">{detail === '' ? KINDS[kind] : `${KINDS[kind]}: ${detail}`}</p>
    </li>
  );
}
