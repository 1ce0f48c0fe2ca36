import { CircleAlert, CircleCheck, CircleX, type IconNode, Stethoscope } from 'lucide';
import type { JSX } from 'preact';
import { plainText } from '../../shared/plain-text';
import type { Check } from '../../shared/protocol/setup';
import { useKept } from '../data/use-kept';
import { Outcome } from '../operations/outcome';
import { RemedyPanel } from '../operations/remedy-panel';
import { useOperation } from '../operations/use-operation';
import { Button } from '../ui/button';
import { CommandLine } from '../ui/command-line';
import { Empty } from '../ui/empty';
import { Icon } from '../ui/icon';
import { Time } from '../ui/time';

const LOOKS: Record<Check['state'], [icon: IconNode, tone: string]> = {
  ok: [CircleCheck, 'good'],
  warning: [CircleAlert, 'warn'],
  failed: [CircleX, 'bad'],
};

/** Shows the last report of this browser. Nothing is probed until Run is pressed. */
export function Doctor(): JSX.Element {
  const [operation, { isRunning }] = useOperation();
  const { fields, change } = useKept('doctor', { at: '', checks: '[]' });
  const checks = JSON.parse(fields.checks) as Check[];
  async function run(): Promise<void> {
    const result = await operation.run('lazy/system/doctor', {});
    if (result !== null)
      change({ at: new Date().toISOString(), checks: JSON.stringify(result.checks) });
  }
  return (
    <>
      <div class="page-header">
        <p class="muted">
          {fields.at === '' ? (
            'Checks everything that a turn needs.'
          ) : (
            <>
              Last run <Time at={fields.at} />.
            </>
          )}
        </p>
        <Button look="primary" whyNot={isRunning ? 'It is under way.' : null} onClick={run}>
          {isRunning ? 'Running…' : 'Run'}
        </Button>
      </div>
      <Outcome operation={operation} />
      {checks.length === 0 ? (
        <Empty icon={Stethoscope} title="It has not been run here yet" />
      ) : (
        <ul class="rows">
          {checks.map(({ name, state, detail, remedy }) => (
            <li key={name} class={`mark ${LOOKS[state][1]}`}>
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
      )}
    </>
  );
}
