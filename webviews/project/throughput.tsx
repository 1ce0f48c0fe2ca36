import type { JSX } from 'preact';
import { useRead } from '../data/use-read';
import { Loaded } from '../ui/loaded';

const DAYS = 14;
const SERIES = {
  started: 'accent',
  submitted: 'warn',
  accepted: 'good',
  abandoned: 'ended',
} as const;
const NAMES = Object.keys(SERIES) as (keyof typeof SERIES)[];

/** How many tasks began and ended on each of the last days. Another `version` has it read again. */
export function Throughput({ version }: { version: string }): JSX.Element {
  const params = { days: DAYS, utcOffsetMinutes: -new Date().getTimezoneOffset() };
  return (
    <section class="stack tight" aria-label="Throughput">
      <h2>Last {DAYS} days</h2>
      <Loaded reading={useRead('lazy/tasks/throughput', params, { version })}>
        {({ days }) => {
          const total = (name: keyof typeof SERIES): number =>
            days.reduce((sum, day) => sum + day[name], 0);
          const shown = NAMES.filter((name) => name !== 'submitted' || total(name) > 0);
          const most = Math.max(1, ...days.flatMap((day) => shown.map((name) => day[name])));
          const words = (day: (typeof days)[number]): string =>
            `${day.date}: ${shown.map((name) => `${day[name]} ${name}`).join(', ')}`;
          return (
            <div class="panel stack tight">
              <div class="totals">
                {shown.map((name) => (
                  <p key={name} class={SERIES[name]}>
                    <strong>{total(name)}</strong> <span>{name}</span>
                  </p>
                ))}
              </div>
              <div class="bars" role="img" aria-label={days.map(words).join('. ')}>
                {days.map((day) => (
                  <div key={day.date} title={words(day)}>
                    {shown.map((name) => (
                      <span
                        key={name}
                        class={SERIES[name]}
                        style={{ height: `${(day[name] / most) * 100}%` }}
                      />
                    ))}
                  </div>
                ))}
              </div>
              <p class="page-header muted small">
                <span>{days[0]?.date}</span>
                <span>Today</span>
              </p>
            </div>
          );
        }}
      </Loaded>
    </section>
  );
}
