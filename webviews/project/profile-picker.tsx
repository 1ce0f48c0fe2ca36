import type { JSX } from 'preact';
import { oneLine, plainText } from '../../shared/plain-text';
import type { AgentProfile } from '../../shared/protocol/choices';
import { SelectField } from '../ui/select-field';
import { useProfiles } from './use-profiles';

interface Props {
  /** Empty leaves the task's profile as it is. */
  value: string;
  /** The profile that the task names. */
  pinned: string | null;
  onChange: (value: string) => void;
}

export function ProfilePicker({ value, pinned, onChange }: Props): JSX.Element {
  const reading = useProfiles();
  const { agents = [], unreadable = null } = reading.value ?? {};
  const profiles = unreadable?.builtIn ?? agents;
  const selected = value || (pinned ?? '');
  const isMissing = (name: string): boolean =>
    name !== '' && !profiles.some((profile) => profile.name === name);

  function hint(): string | undefined {
    if (reading.kind === 'failed') return plainText(reading.problem.message);
    if (reading.kind === 'ready' && unreadable === null && isMissing(selected))
      return 'lazy.toml no longer has this profile. No turn can run on it until it is back.';
    const description = profiles.find(({ name }) => name === selected)?.description;
    return description ? plainText(description) : undefined;
  }

  return (
    <div class="stack tight">
      <SelectField
        label="Agent profile"
        hint={hint()}
        value={selected}
        // The task's own is sent as no choice, since the daemon refuses a profile that is gone.
        onChange={(name) => onChange(name === pinned ? '' : name)}
      >
        {pinned === null && <option value="">Default</option>}
        {value !== pinned && isMissing(value) && <option value={value}>{oneLine(value)}</option>}
        <ProfileGroup
          label="Configured profiles (lazy.toml)"
          profiles={profiles.filter(({ isConfigured }) => isConfigured)}
        />
        <ProfileGroup
          label="Built-in profiles"
          profiles={profiles.filter(({ isConfigured }) => !isConfigured)}
        />
        {pinned !== null && isMissing(pinned) && (
          <optgroup label="Pinned on this task">
            <option value={pinned}>{oneLine(pinned)}</option>
          </optgroup>
        )}
      </SelectField>
      {unreadable && (
        <p class="callout warn" role="status">
          <strong>lazy.toml cannot be read, so only the built-in profiles are offered.</strong>{' '}
          {plainText(unreadable.problem.message)} {plainText(unreadable.problem.remedy.next)}
        </p>
      )}
    </div>
  );
}

function ProfileGroup({
  label,
  profiles,
}: {
  label: string;
  profiles: AgentProfile[];
}): JSX.Element | null {
  if (profiles.length === 0) return null;
  return (
    <optgroup label={label}>
      {profiles.map((profile) => (
        <option key={profile.name} value={profile.name}>
          {profileText(profile)}
        </option>
      ))}
    </optgroup>
  );
}

function profileText({ name, harness, model, endpoint, credential }: AgentProfile): string {
  const runs = [
    harness,
    model ?? 'default model',
    endpoint ?? 'no endpoint',
    credential === null ? 'no credential' : `credential ${credential}`,
  ];
  return oneLine(`${name}: ${runs.join(' · ')}`);
}
