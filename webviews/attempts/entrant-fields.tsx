import './attempts.css';
import { Plus, X } from 'lucide';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { MOST_ATTEMPTS } from '../../shared/attempt';
import { oneLine } from '../../shared/plain-text';
import type { Entrant } from '../../shared/protocol/attempts';
import { useRead } from '../data/use-read';
import { Button } from '../ui/button';
import { Checkbox } from '../ui/checkbox';
import { Field } from '../ui/field';

/** A row for each attempt. None means one agent, as usual. */
export type EntrantRows = readonly Record<keyof Entrant, string>[];

interface Props {
  value: EntrantRows;
  onChange: (value: EntrantRows) => void;
}

const BLANK = { agent: '', model: '' };

export function EntrantFields({ value, onChange }: Props): JSX.Element {
  // Nothing announces an edit of lazy.toml by hand, so each opening reads the list again.
  const [version] = useState(() => String(Date.now()));
  const profiles = useRead('lazy/agents/list', {}, { version }).value?.agents ?? [];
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
          <Field label={`Agent ${at + 1}`}>
            {(control) => (
              <select
                {...control}
                value={agent}
                onChange={({ currentTarget }) => set(at, { agent: currentTarget.value })}
              >
                <option value="">Choose a profile</option>
                {[...new Set([...profiles.map(({ name }) => name), agent])]
                  .filter((name) => name !== '')
                  .map((name) => (
                    <option key={name} value={name}>
                      {oneLine(name)}
                    </option>
                  ))}
              </select>
            )}
          </Field>
          <Field label={`Model ${at + 1}`}>
            {(control) => (
              <input
                {...control}
                value={model}
                placeholder={profiles.find(({ name }) => name === agent)?.model ?? 'Default'}
                onInput={({ currentTarget }) => set(at, { model: currentTarget.value })}
              />
            )}
          </Field>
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
