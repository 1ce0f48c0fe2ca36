import './form.css';
import type { JSX } from 'preact';
import { type Effort, EFFORTS } from '../../shared/turn';
import { Field } from '../ui/field';
import { ProfilePicker } from './profile-picker';

/** An empty field is no choice. */
export interface AgentChoice {
  agent: string;
  model: string;
  effort: string;
}

export const NO_AGENT_CHOICE: AgentChoice = { agent: '', model: '', effort: '' };

interface Props {
  value: AgentChoice;
  onChange: (value: AgentChoice) => void;
  /** The task's own, which an empty field leaves as it is. */
  current?: Record<keyof AgentChoice, string | null>;
}

export function AgentFields({ value, onChange, current }: Props): JSX.Element {
  const { agent, model, effort } = value;
  const set =
    (name: keyof AgentChoice) =>
    ({ currentTarget }: { currentTarget: { value: string } }): void =>
      onChange({ agent, model, effort, [name]: currentTarget.value });
  const unset = (name: keyof AgentChoice): string =>
    current?.[name] ? `Keep ${current[name]}` : 'Default';
  return (
    <>
      <ProfilePicker
        value={agent}
        pinned={current?.agent ?? null}
        onChange={(name) => onChange({ agent: name, model, effort })}
      />
      <div class="field-grid">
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
    </>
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
