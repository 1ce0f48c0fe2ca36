import { ScrollText } from 'lucide';
import type { JSX } from 'preact';
import { oneLine } from '../../shared/plain-text';
import type { TeamAuditEntry } from '../../shared/protocol/team';
import { auditAction, auditFields, auditWho } from '../../shared/team-wording';
import { taskHref, withQuery } from '../app/router';
import { useAddress } from '../app/services';
import { useRead } from '../data/use-read';
import { Empty } from '../ui/empty';
import { Loaded } from '../ui/loaded';
import { OlderLinks } from '../ui/older-links';
import { Page } from '../ui/page';
import { Time } from '../ui/time';

/** Who did what, for the team or for the member in the address. */
export function AuditPage(): JSX.Element {
  const address = useAddress();
  const member = address.query.get('member') ?? undefined;
  const cursor = address.query.get('before') ?? undefined;
  return (
    <Page title="Audit log">
      {member !== undefined && (
        <p class="breaks">
          Only {oneLine(member)}.{' '}
          <a href={withQuery(address, { member: null, before: null })}>Show everyone</a>
        </p>
      )}
      <Loaded reading={useRead('lazy/team/audit', { member, cursor })}>
        {({ items, next }) => (
          <>
            {items.length === 0 ? (
              <Empty icon={ScrollText} title="No entries" />
            ) : (
              <ul class="rows" aria-label="Audit log">
                {items.map((entry) => (
                  <EntryRow key={entry.id} entry={entry} />
                ))}
              </ul>
            )}
            <OlderLinks next={next} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function EntryRow({ entry }: { entry: TeamAuditEntry }): JSX.Element {
  const address = useAddress();
  const { who, task, outcome, at } = entry;
  const member = who?.email ?? null;
  return (
    <li class="row">
      {member === null ? (
        <span class="audit-who">{auditWho(entry)}</span>
      ) : (
        <a class="audit-who" href={withQuery(address, { member, before: null })}>
          {auditWho(entry)}
        </a>
      )}
      <span class="mono">{auditAction(entry)}</span>
      {task !== null && (
        <a class="mono" href={taskHref(task)}>
          {task}
        </a>
      )}
      {outcome !== 'ok' && <span class="badge warn">{outcome}</span>}
      <span class="grow audit-fields muted small">{oneLine(auditFields(entry))}</span>
      <span class="muted small">
        <Time at={at} />
      </span>
    </li>
  );
}
