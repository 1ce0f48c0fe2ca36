import './services-tab.css';
import { Globe, Play } from 'lucide';
import type { JSX } from 'preact';
import type { ServicesView, ServiceView } from '../../../shared/protocol/services';
import { problemText } from '../../../shared/refusal';
import { holderProblem } from '../../../shared/task-actions';
import { useServices } from '../../app/services';
import { IfCleared, RoleButton } from '../../operations/by-role';
import { Outcome } from '../../operations/outcome';
import { useOperation } from '../../operations/use-operation';
import { useTask, useTaskRead } from '../../review/task-scope';
import { Button } from '../../ui/button';
import { CommandLine } from '../../ui/command-line';
import { Empty } from '../../ui/empty';
import { Loaded } from '../../ui/loaded';
import { StartServices } from './start-services';

export function ServicesTab(): JSX.Element {
  return (
    <Loaded reading={useTaskRead('lazy/services/list')}>
      {(view) => (
        <div class="stack">
          {view.container === 'stopped' && <StoppedContainer view={view} />}
          {view.container === 'none' && (
            <p class="callout">
              The host runner has no containers, so services are ports of this machine, shared by
              every task.
            </p>
          )}
          {view.whyNoAddress && <p class="callout">{problemText(view.whyNoAddress)}</p>}
          {view.services.length === 0 ? (
            <Empty icon={Globe} title="No services are declared">
              Name a port under [serve.services] in lazy.toml, and each task gets its own address
              for it.
              <CommandLine command="lazy config set serve.services.web 3000" />
            </Empty>
          ) : (
            <ul class="rows" aria-label="Services">
              {view.services.map((service) => (
                <ServiceRow key={service.name} service={service} view={view} />
              ))}
            </ul>
          )}
          {view.branchPorts.length > 0 && <BranchPorts view={view} />}
          <IfCleared needs="lazy/terminals/open">
            <StartServices view={view} />
          </IfCleared>
        </div>
      )}
    </Loaded>
  );
}

function StoppedContainer({ view }: { view: ServicesView }): JSX.Element {
  const { code: task, heldBy } = useTask();
  const whyNoStart = view.whyNoStart ?? (heldBy ? holderProblem(task, heldBy) : null);
  const [operation, { isRunning }] = useOperation();
  return (
    <>
      <div class="callout row">
        <span class="grow service-note">
          <strong>Container not running.</strong>{' '}
          {whyNoStart ? problemText(whyNoStart) : 'Starting it runs no agent and commits nothing.'}
        </span>
        {whyNoStart === null && (
          <Button
            icon={Play}
            whyNot={isRunning ? 'It is starting.' : null}
            onClick={() => operation.run('lazy/services/start', { task })}
          >
            Start container
          </Button>
        )}
      </div>
      <Outcome operation={operation} />
    </>
  );
}

function ServiceRow({ service, view }: { service: ServiceView; view: ServicesView }): JSX.Element {
  const { editor } = useServices().platform;
  const { name, port, url, isListening } = service;
  const state = isListening ? 'listening' : view.container === 'stopped' ? 'stopped' : 'silent';
  return (
    <li class="row">
      <span class="service-dot" data-state={state} aria-hidden="true" />
      <div class="grow service-note">
        <strong>{name}</strong>
        <div class="muted">
          {state === 'stopped' && `port ${port}`}
          {state === 'silent' && `nothing listening on port ${port}`}
          {state === 'listening' && view.whyNoAddress && `listening on port ${port}`}
          {state === 'listening' && !view.whyNoAddress && (
            <>
              <a
                href={url}
                target="_blank"
                rel="noopener noreferrer"
                onClick={(event) => {
                  if (editor === null) return;
                  event.preventDefault();
                  // An editor's own handler would open the link a second time.
                  event.stopPropagation();
                  editor.openService(view.task, name);
                }}
              >
                {url}
              </a>{' '}
              · listening on port {port}
            </>
          )}
        </div>
      </div>
      {isListening && view.whyNoAddress && editor !== null && (
        <RoleButton
          needs="lazy/forwards/open"
          look="small"
          onClick={() => editor.openService(view.task, name)}
        >
          Forward and open
        </RoleButton>
      )}
      <CommandLine
        command={
          view.whyNoAddress ? `lazy forward ${view.task} ${port}` : `lazy url ${view.task} ${name}`
        }
      />
    </li>
  );
}

function BranchPorts({ view: { task, branchPorts } }: { view: ServicesView }): JSX.Element {
  return (
    <section class="stack tight">
      <h2>Declared only on this branch</h2>
      <p class="muted">Only the project's own lazy.toml gives a port an address.</p>
      <ul class="rows" aria-label="Declared only on this branch">
        {branchPorts.map(({ name, port }) => (
          <li key={name} class="row">
            <span class="grow service-note">
              <strong>{name}</strong> <span class="muted">port {port}</span>
            </span>
            <CommandLine command={`lazy forward ${task} ${port}`} />
          </li>
        ))}
      </ul>
    </section>
  );
}
