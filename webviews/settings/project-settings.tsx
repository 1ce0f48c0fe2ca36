import type { JSX } from 'preact';
import { oneLine } from '../../shared/plain-text';
import { PROJECT_SETTING_TITLES } from '../../shared/project-settings';
import type { ProjectSetting } from '../../shared/protocol/project-settings';
import { useServices } from '../app/services';
import { useRead } from '../data/use-read';
import { Outcome } from '../operations/outcome';
import { useOperation } from '../operations/use-operation';
import { Loaded } from '../ui/loaded';
import { SelectField } from '../ui/select-field';
import { Time } from '../ui/time';

/** The few settings that a team's admin changes without the server's lazy.toml. */
export function ProjectSettings(): JSX.Element {
  const isTeam = useRead('lazy/team/me', {}).value?.isTeam ?? true;
  const limit = isTeam ? 'Only an admin can change it.' : 'Only a team can save one.';
  return (
    <Loaded reading={useRead('lazy/settings/list', {})}>
      {({ settings, canChange }) => (
        <div class="stack">
          <p class="muted">
            A choice here wins over lazy.toml, from the next operation on.
            {!canChange && ` ${limit}`}
          </p>
          <div class="field-grid">
            {settings.map((setting) => (
              <Choice key={setting.key} setting={setting} canChange={canChange} />
            ))}
          </div>
        </div>
      )}
    </Loaded>
  );
}

function Choice({
  setting,
  canChange,
}: {
  setting: ProjectSetting;
  canChange: boolean;
}): JSX.Element {
  const { key, description, value, choices, unsaved, saved } = setting;
  const { toast } = useServices();
  const [operation, { isRunning, call }] = useOperation();
  const title = PROJECT_SETTING_TITLES[key];
  const stored = saved === null ? '' : value;
  const sent = (call?.params as { value: string | null } | undefined)?.value ?? '';

  async function save(chosen: string): Promise<void> {
    const result = await operation.run('lazy/settings/save', { key, value: chosen || null });
    if (result !== null) toast.set({ text: `${title} is now ${chosen || unsaved.value}.` });
  }

  const hint = (
    <>
      {description}{' '}
      {saved && (
        <>
          Saved by {oneLine(saved.actorName ?? saved.actor)}, <Time at={saved.at} />.
        </>
      )}
    </>
  );
  return (
    <div class="stack tight">
      <SelectField
        label={title}
        hint={hint}
        value={isRunning ? sent : stored}
        disabled={!canChange}
        onChange={save}
      >
        <option value="">
          {unsaved.source === 'file' ? 'As in lazy.toml' : 'The default'} ({unsaved.value})
        </option>
        {saved && !choices.includes(value) && <option value={value}>{value} (gone)</option>}
        {choices.map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </SelectField>
      <Outcome operation={operation} />
    </div>
  );
}
