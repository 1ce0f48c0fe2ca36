import { ListChecks } from 'lucide';
import type { JSX } from 'preact';
import { Prose } from '../../comments/passage';
import { StrayThreads, UnsentComments } from '../../comments/strays';
import { Markdown } from '../../markdown/markdown';
import { Card } from '../../review/card';
import { useTaskRead } from '../../review/task-scope';
import { Empty } from '../../ui/empty';
import { Loaded } from '../../ui/loaded';
import { Time } from '../../ui/time';
import { useVerified } from '../use-verified';

const SECTION = 'how_to_verify';

export function VerifyTab(): JSX.Element {
  const verified = useVerified();
  return (
    <Loaded reading={useTaskRead('lazy/reports/get')}>
      {({ report }) => (
        <div class="stack">
          <UnsentComments wanted={(place) => place.on === 'prose' && place.section === SECTION} />
          {report === null || verified === null ? (
            <Empty icon={ListChecks} title="The agent gave no steps to verify its work">
              You can ask for them in your next feedback.
            </Empty>
          ) : (
            <p class="muted">
              {verified.done} of {verified.total} verified. The steps are from turn {report.turn},{' '}
              <Time at={report.at} />.
            </p>
          )}
          {report?.steps.map(({ key, text }, index) => (
            <Card
              key={key}
              id={`step-${index + 1}`}
              name={`Step ${index + 1}`}
              tick={{ kind: 'step', text }}
              tickLabel="Verified"
            >
              <Prose text={text} section={SECTION} />
            </Card>
          ))}
          <StrayThreads
            title="Threads that are not beside their step"
            wanted={({ prose }) => prose?.section === SECTION}
          />
          {report && report.earlier.length > 0 && (
            <details>
              <summary>Earlier verification steps</summary>
              {report.earlier.map(({ turn, steps }) => (
                <div key={turn} class="panel stack tight">
                  <p>
                    <strong>Turn {turn}</strong> <span class="badge">Superseded</span>
                  </p>
                  {steps.map(({ key, text }) => (
                    <Markdown key={key} text={text} />
                  ))}
                </div>
              ))}
            </details>
          )}
        </div>
      )}
    </Loaded>
  );
}
