import './attempts.css';
import { Plus, X } from 'lucide';
import type { JSX } from 'preact';
import { MOST_ATTEMPTS } from '../../shared/attempt';
import { oneLine } from '../../shared/plain-text';
import type { Entrant } from '../../shared/protocol/attempts';
import { useProfiles } from '../project/use-profiles';
import { Button } from '../ui/button';
import { Checkbox } from '../ui/checkbox';
import { InputField } from '../ui/input-field';
import { SelectField } from '../ui/select-field';

/** A row for each attempt. None means one agent, as usual. */
export type EntrantRows = readonly Record<keyof Entrant, string>[];

interface Props {
  value: EntrantRows;
  onChange: (value: EntrantRows) => void;
}

const BLANK = { agent: '', model: '' };

export function EntrantFields({ value, onChange }: Props): JSX.Element {
  const profiles = useProfiles().value?.agents ?? [];
  const set = (at: number, change: Partial<EntrantRows[number]>): void =>
    onChange(value.map((row, index) => (index === at ? { ...row, ...change } : row)));
  return (
    <>
      <Checkbox
        checked={value.length > 0}
        onChange={(isOn) => onChange(isOn ? [BLANK, BLANK] : [])}
      >
        Try several agents, and keep the best attempt
      </Checkbox>
      {value.map(({ agent, model }, at) => (
        <div key={at} class="entrant">
          <SelectField
            label={`Agent ${at + 1}`}
            value={agent}
            onChange={(name) => set(at, { agent: name })}
          >
            <option value="">Choose a profile</option>
            {[...new Set([...profiles.map(({ name }) => name), agent])]
              .filter((name) => name !== '')
              .map((name) => (
                <option key={name} value={name}>
                  {oneLine(name)}
                </option>
              ))}
          </SelectField>
          <InputField
            label={`Model ${at + 1}`}
            value={model}
            placeholder={profiles.find(({ name }) => name === agent)?.model ?? 'Default'}
            onChange={(typed) => set(at, { model: typed })}
          />
          <Button
            look="quiet"
            icon={X}
            label={`Remove attempt ${at + 1}`}
            whyNot={value.length > 2 ? null : 'A comparison needs two attempts.'}
            onClick={() => onChange(value.filter((_, index) => index !== at))}
          />
        </div>
      ))}
      {value.length > 0 && value.length < MOST_ATTEMPTS && (
        <div class="row">
          <Button look="small" icon={Plus} onClick={() => onChange([...value, BLANK])}>
            Add an attempt
          </Button>
        </div>
      )}
    </>
  );
}

export function entrantParams(rows: EntrantRows): Entrant[] {
  return rows.map(({ agent, model }) => ({ agent, model: model.trim() || undefined }));
}

export function whyIncomplete(rows: EntrantRows): string | null {
  return rows.some(({ agent }) => agent === '') ? 'Choose a profile for each attempt.' : null;
}

/** For a form that is kept as text: a line for each row, with a tab before its model. */
export function rowsAsText(rows: EntrantRows): string {
  return rows.map(({ agent, model }) => `${agent}\t${model}`).join('\n');
}

export function rowsIn(text: string): EntrantRows {
  return (text === '' ? [] : text.split('\n')).map((line) => {
    const [agent = '', model = ''] = line.split('\t');
    return { agent, model };
  });
}
