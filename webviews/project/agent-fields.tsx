import './form.css';
import type { JSX } from 'preact';
import { type Effort, EFFORTS } from '../../shared/turn';
import { InputField } from '../ui/input-field';
import { SelectField } from '../ui/select-field';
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
    (choice: string): void =>
      onChange({ agent, model, effort, [name]: choice });
  const unset = (name: keyof AgentChoice): string =>
    current?.[name] ? `Keep ${current[name]}` : 'Default';
  return (
    <>
      <ProfilePicker value={agent} pinned={current?.agent ?? null} onChange={set('agent')} />
      <div class="field-grid">
        <InputField
          label="Model"
          value={model}
          placeholder={unset('model')}
          onChange={set('model')}
        />
        <SelectField label="Effort" value={effort} onChange={set('effort')}>
          <option value="">{unset('effort')}</option>
          {EFFORTS.map((level) => (
            <option key={level}>{level}</option>
          ))}
        </SelectField>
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
