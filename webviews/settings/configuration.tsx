import { Pencil, Search } from 'lucide';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { plainText } from '../../shared/plain-text';
import type { ConfigView } from '../../shared/protocol/setup';
import { useKept } from '../data/use-kept';
import { useRead } from '../data/use-read';
import { Markdown } from '../markdown/markdown';
import { ActionDialog } from '../operations/action-dialog';
import { Button } from '../ui/button';
import { Empty } from '../ui/empty';
import { Loaded } from '../ui/loaded';
import { ProblemPanel } from '../ui/problem-panel';
import { TextField } from '../ui/text-field';

type Setting = ConfigView['settings'][number];

/** The settings in force, and what is wrong in lazy.toml. */
export function Configuration(): JSX.Element {
  const [filter, setFilter] = useState('');
  const [edited, setEdited] = useState<Setting | null>(null);
  const isWanted = ({ key, description }: Setting): boolean =>
    `${key} ${description}`.toLowerCase().includes(filter.trim().toLowerCase());
  return (
    <Loaded reading={useRead('lazy/config/get', {})}>
      {({ path, settings, errors, warnings }) => (
        <>
          {errors.map((problem) => (
            <ProblemPanel problem={problem} />
          ))}
          {warnings.map((warning) => (
            <p class="callout warn">{plainText(warning)}</p>
          ))}
          <div class="page-header">
            <code class="muted grow">{path}</code>
            <input
              type="search"
              aria-label="Filter the settings"
              placeholder="Filter"
              value={filter}
              onInput={({ currentTarget }) => setFilter(currentTarget.value)}
            />
          </div>
          {settings.some(isWanted) ? (
            <ul class="rows">
              {settings.filter(isWanted).map((setting) => (
                <li key={setting.key}>
                  <div class="row">
                    <div class="row grow">
                      {' '}
                      <strong class="mono">{setting.key}</strong>
                      <code class="setting-value">
                        {textOf(setting.value) || <span class="muted">not set</span>}
                      </code>
                      {setting.source === 'file' && <span class="badge accent">in lazy.toml</span>}
                      {setting.source === 'saved' && (
                        <a class="badge accent" href="/settings/project">
                          saved setting
                        </a>
                      )}
                    </div>
                    <Button
                      look="quiet small"
                      icon={Pencil}
                      label={`Change ${setting.key}`}
                      onClick={() => setEdited(setting)}
                    />
                  </div>
                  <div class="muted small">
                    <Markdown text={setting.description} />
                  </div>
                </li>
              ))}
            </ul>
          ) : (
            <Empty icon={Search} title="No setting matches" />
          )}
          {edited && <SettingDialog setting={edited} onClose={() => setEdited(null)} />}
        </>
      )}
    </Loaded>
  );
}

function SettingDialog({
  setting,
  onClose,
}: {
  setting: Setting;
  onClose: () => void;
}): JSX.Element {
  const form = useKept(`setting:${setting.key}`, { value: textOf(setting.value) });
  return (
    <ActionDialog
      title={setting.key}
      submit="Save"
      method="lazy/config/set"
      params={{ key: setting.key, value: form.fields.value }}
      onDone={form.clear}
      onClose={onClose}
    >
      <Markdown text={setting.description} />
      <TextField
        form={form}
        name="value"
        label="Value"
        hint="It is written to lazy.toml. The rest of the file stays as it is."
        isLong={textOf(setting.value).includes('\n')}
      />
    </ActionDialog>
  );
}

function textOf(value: unknown): string {
  if (value === null || value === undefined) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}
