import { CircleAlert, CircleCheck, CircleX, type IconNode, Stethoscope } from 'lucide';
import type { JSX } from 'preact';
import { plainText } from '../../shared/plain-text';
import type { Check } from '../../shared/protocol/setup';
import { useRead } from '../data/use-read';
import { Outcome } from '../operations/outcome';
import { RemedyPanel } from '../operations/remedy-panel';
import { useOperation } from '../operations/use-operation';
import { Button } from '../ui/button';
import { CommandLine } from '../ui/command-line';
import { Empty } from '../ui/empty';
import { Icon } from '../ui/icon';
import { Loaded } from '../ui/loaded';
import { Time } from '../ui/time';
import { CleanUp } from './clean-up';

const LOOKS: Record<Check['state'], [icon: IconNode, tone: string]> = {
  ok: [CircleCheck, 'good'],
  warning: [CircleAlert, 'warn'],
  failed: [CircleX, 'bad'],
};

/** Shows the daemon's last report. Nothing is probed until a button is pressed. */
export function Doctor(): JSX.Element {
  const [operation, { isRunning }] = useOperation();
  const reading = useRead('lazy/system/lastDoctor', {});
  const at = reading.kind === 'ready' ? reading.value.report?.at : undefined;
  return (
    <>
      <div class="page-header">
        <p class="muted">
          {at === undefined ? (
            'Checks everything that a turn needs.'
          ) : (
            <>
              Last run <Time at={at} />.
            </>
          )}
        </p>
        <Button
          look="primary"
          whyNot={isRunning ? 'It is under way.' : null}
          onClick={() => operation.run('lazy/system/doctor', {})}
        >
          {isRunning ? 'Running…' : 'Run'}
        </Button>
      </div>
      <Outcome operation={operation} />
      <Loaded reading={reading}>
        {({ report }) =>
          report === null ? (
            <Empty icon={Stethoscope} title="It has not been run yet" />
          ) : (
            <Checks checks={report.checks} />
          )
        }
      </Loaded>
      <CleanUp />
    </>
  );
}

function Checks({ checks }: { checks: Check[] }): JSX.Element {
  return (
    <ul class="rows">
      {checks.map(({ name, state, detail, remedy }) => (
        <li key={`${name} ${detail}`} class={`mark ${LOOKS[state][1]}`}>
          <Icon of={LOOKS[state][0]} />
          <div class="stack tight">
            <p>
              <strong>{name}</strong> <span class="visually-hidden">{state}</span>{' '}
              {(state !== 'failed' || !remedy) && plainText(detail)}
            </p>
            {remedy && state === 'failed' && (
              <RemedyPanel problem={{ code: 'check_failed', message: detail, remedy }} />
            )}
            {remedy && state !== 'failed' && <p class="muted">{plainText(remedy.next)}</p>}
            {remedy?.command !== undefined && state !== 'failed' && (
              <CommandLine command={remedy.command} />
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}
