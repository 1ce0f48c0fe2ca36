import './form.css';
import type { JSX } from 'preact';
import { oneLine } from '../../shared/plain-text';
import type { Result } from '../../shared/protocol/methods';
import { type Effort, EFFORTS } from '../../shared/turn';
import { useRead } from '../data/use-read';
import { Field } from '../ui/field';

/** An empty field is no choice. */
export interface AgentChoice {
  agent: string;
  model: string;
  effort: string;
}

export const NO_AGENT_CHOICE: AgentChoice = { agent: '', model: '', effort: '' };

type Profile = Result<'lazy/agents/list'>['agents'][number];

interface Props {
  value: AgentChoice;
  onChange: (value: AgentChoice) => void;
  /** The task's own, which an empty field leaves as it is. */
  current?: Record<keyof AgentChoice, string | null>;
}

export function AgentFields({ value, onChange, current }: Props): JSX.Element {
  const reading = useRead('lazy/agents/list', {});
  const profiles = reading.value?.agents ?? [];
  const { agent, model, effort } = value;
  const set =
    (name: keyof AgentChoice) =>
    ({ currentTarget }: { currentTarget: { value: string } }): void =>
      onChange({ agent, model, effort, [name]: currentTarget.value });
  const unset = (name: keyof AgentChoice): string =>
    current?.[name] ? `Keep ${current[name]}` : 'Default';
  const chosen = profiles.find(({ name }) => name === agent);
  const hint = reading.kind === 'failed' ? reading.problem.message : chosen?.description;
  return (
    <div class="field-grid">
      <Field label="Agent profile" hint={hint ?? undefined}>
        {(control) => (
          <select {...control} value={agent} onChange={set('agent')}>
            <option value="">{unset('agent')}</option>
            {agent !== '' && chosen === undefined && <option value={agent}>{agent}</option>}
            {profiles.map((profile) => (
              <option key={profile.name} value={profile.name}>
                {profileText(profile)}
              </option>
            ))}
          </select>
        )}
      </Field>
      <Field label="Model">
        {(control) => (
          <input {...control} value={model} placeholder={unset('model')} onInput={set('model')} />
        )}
      </Field>
      <Field label="Effort">
        {(control) => (
          <select {...control} value={effort} onChange={set('effort')}>
            <option value="">{unset('effort')}</option>
            {EFFORTS.map((level) => (
              <option key={level}>{level}</option>
            ))}
          </select>
        )}
      </Field>
    </div>
  );
}

/** The choice as the params of a call. */
export function agentParams({ agent, model, effort }: AgentChoice): {
  agent?: string;
  model?: string;
  effort?: Effort;
} {
  return {
    agent: agent || undefined,
    model: model.trim() || undefined,
    effort: EFFORTS.find((level) => level === effort),
  };
}

function profileText({ name, harness, model }: Profile): string {
  const runs = [harness !== name && harness, model].filter(Boolean).join(', ');
  return oneLine(runs === '' ? name : `${name} (${runs})`);
}
