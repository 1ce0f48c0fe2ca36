import './digest.css';
import { CalendarOff, Download } from 'lucide';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { digestMarkdown } from '../../shared/digest-markdown';
import {
  type DigestEntry,
  digestFileName,
  type DigestOutline,
  digestOutline,
  localTimeZone,
  undrawnNotice,
} from '../../shared/digest-outline';
import type { Digest } from '../../shared/protocol/digest';
import type { Input } from '../../shared/protocol/methods';
import { problemOf } from '../../shared/refusal';
import { withQuery } from '../app/router';
import { useAddress, useServices } from '../app/services';
import { useOpenTasks, useRead } from '../data/use-read';
import { Markdown } from '../markdown/markdown';
import { ActionDialog } from '../operations/action-dialog';
import { RoleButton } from '../operations/by-role';
import { Button } from '../ui/button';
import { Empty } from '../ui/empty';
import { Loaded } from '../ui/loaded';
import { Page } from '../ui/page';
import { saveFile } from '../ui/save-file';

const SPANS = {
  '1d': 'Last day',
  '7d': 'Last 7 days',
  '14d': 'Last 14 days',
  '30d': 'Last 30 days',
};
const DAY = /^\d{4}-\d\d-\d\d$/;

/** What `lazy report` prints. The address has its `since` and `until`. */
export function DigestPage(): JSX.Element {
  const { query } = useAddress();
  const period = {
    since: inOwnZone(query.get('since'), '00:00:00'),
    until: inOwnZone(query.get('until'), '23:59:59.999'),
  };
  // A change of status counts, and not each line of an agent's progress.
  const version = useOpenTasks()
    .value?.map(({ code, status }) => `${code} ${status}`)
    .join();
  const reading = useRead('lazy/digest/get', period, { version });
  // It keeps the entries that its overview was written from, for as long as the period is chosen.
  const [written, setWritten] = useState<{ key: string; digest: Digest } | null>(null);
  const key = JSON.stringify(period);
  const summarized = written?.key === key ? written.digest : null;
  const shown = summarized ?? reading.value;
  const actions = shown && (
    <>
      <Summarize key={key} period={period} onDone={(digest) => setWritten({ key, digest })} />
      <Downloads digest={shown} />
    </>
  );
  return (
    <Page title="Report" actions={actions}>
      <PeriodChoice />
      <Loaded reading={reading}>
        {(digest) => <Sections {...digestOutline(summarized ?? digest)} />}
      </Loaded>
    </Page>
  );
}

/** The daemon would read a date in its own zone. Anything else is left for it to judge. */
function inOwnZone(given: string | null, clock: string): string | undefined {
  const moment = new Date(`${given ?? ''}T${clock}`);
  const isDay = DAY.test(given ?? '') && !Number.isNaN(moment.getTime());
  return isDay ? moment.toISOString() : (given ?? undefined);
}

function PeriodChoice(): JSX.Element {
  const { router } = useServices();
  const address = useAddress();
  const { query } = address;
  const chosen = query.has('until') ? null : (query.get('since') ?? '7d');
  const dateBox = (name: string, label: string): JSX.Element => (
    <label class="row">
      {label}
      <input
        type="date"
        value={DAY.exec(query.get(name) ?? '')?.[0] ?? ''}
        onChange={({ currentTarget: { value } }) =>
          router.replace(withQuery(address, { [name]: value || null }))
        }
      />
    </label>
  );
  return (
    <div class="row digest-dates">
      <nav class="filter-links" aria-label="Period">
        {Object.entries(SPANS).map(([span, title]) => (
          <a href={`/report?since=${span}`} aria-current={span === chosen ? 'true' : undefined}>
            {title}
          </a>
        ))}
      </nav>
      {dateBox('since', 'From')}
      {dateBox('until', 'To')}
    </div>
  );
}

function Summarize(props: {
  period: Input<'lazy/digest/get'>;
  onDone: (digest: Digest) => void;
}): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <RoleButton needs="lazy/digest/summarize" onClick={() => setOpen(true)}>
        Summarize…
      </RoleButton>
      {isOpen && (
        <ActionDialog
          title="Have an agent write an overview"
          submit="Summarize"
          method="lazy/digest/summarize"
          params={props.period}
          onDone={props.onDone}
          onClose={() => setOpen(false)}
        >
          <p>
            The project's agent reads this report and sums it up, which spends tokens. To keep the
            overview, download the report.
          </p>
        </ActionDialog>
      )}
    </>
  );
}

function Downloads({ digest }: { digest: Digest }): JSX.Element {
  const { connection, toast } = useServices();
  const [isBusy, setBusy] = useState(false);

  function saveMarkdown(): void {
    const text = `${digestMarkdown(digestOutline(digest))}\n`;
    saveFile(new Blob([text], { type: 'text/markdown' }), `${digestFileName(digest)}.md`);
  }

  async function savePdf(): Promise<void> {
    setBusy(true);
    try {
      const { since, until, overview } = digest;
      const period = { since, until, overview, timeZone: localTimeZone() };
      const { stream, name, undrawn } = await connection.call('lazy/digest/pdf', period);
      saveFile(await connection.download(stream, 'application/pdf'), name);
      if (undrawn > 0) toast.set({ text: undrawnNotice(undrawn) });
    } catch (error) {
      toast.set({ text: problemOf(error).message });
    } finally {
      setBusy(false);
    }
  }

  return (
    <>
      <Button icon={Download} onClick={saveMarkdown}>
        Markdown
      </Button>
      <Button icon={Download} whyNot={isBusy ? 'It is being made.' : null} onClick={savePdf}>
        PDF
      </Button>
    </>
  );
}

function Sections({ period, totals, overview, sections }: DigestOutline): JSX.Element {
  return (
    <>
      <p>
        {totals} <span class="muted">{period}</span>
      </p>
      {overview !== null && (
        <section class="stack tight" aria-label={overview.title}>
          <h2>{overview.title}</h2>
          <p class="muted small">{overview.credit}</p>
          <Markdown text={overview.text} />
        </section>
      )}
      {sections.length === 0 && (
        <Empty icon={CalendarOff} title="Nothing happened in this period" />
      )}
      {sections.map(({ title, notice, groups }) => (
        <section key={title} class="stack tight" aria-label={title}>
          <h2>{title}</h2>
          {notice !== null && <p class="callout warn">{notice}</p>}
          {groups.map((group) => (
            <>
              {group.title !== null && <h3 class="muted breaks">{group.title}</h3>}
              <ul class="rows">
                {group.entries.map((entry) => (
                  <Entry key={entry.path ?? entry.name} {...entry} />
                ))}
              </ul>
            </>
          ))}
        </section>
      ))}
    </>
  );
}

function Entry({ name, path, title, facts, notes }: DigestEntry): JSX.Element {
  return (
    <li class="stack tight">
      <div>
        {path === null ? (
          title
        ) : (
          <a class="row-title" href={path}>
            {title}
          </a>
        )}
        <p class="muted small">
          <code>{name}</code> · {facts}
        </p>
      </div>
      {notes.map(({ label, text }) => (
        <div class="digest-note">
          <strong class="muted small">{label}</strong>
          <Markdown text={text} />
        </div>
      ))}
    </li>
  );
}
