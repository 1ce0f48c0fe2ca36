import type { ComponentType, JSX } from 'preact';
import { type Need, useIsCleared } from '../data/use-access';
import { useIsTeam } from '../data/use-me';
import { RoleSection } from '../operations/by-role';
import { NotFound } from '../ui/not-found';
import { Page } from '../ui/page';
import { Browsers } from './browsers';
import { Configuration } from './configuration';
import { Credentials } from './credentials';
import { Doctor } from './doctor';
import { Memories } from './memories/memories';
import { ProjectSettings } from './project-settings';
import { Prompts } from './prompts';
import { Variables } from './variables';

interface Section {
  title: string;
  Body: ComponentType;
  needs?: Need;
}

export const SECTIONS: Record<string, Section> = {
  '': { title: 'Configuration', Body: Configuration, needs: 'lazy/config/get' },
  memories: { title: 'Memories', Body: Memories },
  credentials: { title: 'Credentials', Body: Credentials, needs: 'lazy/auth/list' },
  variables: { title: 'Variables', Body: Variables, needs: 'lazy/env/list' },
  doctor: { title: 'Doctor', Body: Doctor, needs: 'lazy/system/doctor' },
  browsers: { title: 'Browsers', Body: Browsers },
  prompts: { title: 'Prompts', Body: Prompts },
};

/** A single user edits lazy.toml, and has no use for settings that are kept elsewhere. */
const TEAM_SECTIONS: Record<string, Section> = {
  project: { title: 'Project', Body: ProjectSettings },
};

const ALL_SECTIONS = { ...TEAM_SECTIONS, ...SECTIONS };

export function SettingsPage({ section: named }: { section: string }): JSX.Element {
  const isCleared = useIsCleared();
  // The top bar leads everyone here, and the first section is an admin's.
  const section = named === '' && !isCleared('lazy/config/get') ? 'project' : named;
  const offered = useIsTeam() ? ALL_SECTIONS : SECTIONS;
  const shown = Object.hasOwn(ALL_SECTIONS, section) ? ALL_SECTIONS[section] : undefined;
  if (shown === undefined) return <NotFound />;
  const { Body, needs = 'viewer' } = shown;
  return (
    <Page title="Settings">
      <nav class="filter-links" aria-label="Settings">
        {Object.entries(offered)
          .filter(([, each]) => isCleared(each.needs ?? 'viewer'))
          .map(([name, { title }]) => (
            <a
              key={name}
              href={name === '' ? '/settings' : `/settings/${name}`}
              aria-current={name === section ? 'page' : undefined}
            >
              {title}
            </a>
          ))}
      </nav>
      <RoleSection key={section} needs={needs}>
        <Body />
      </RoleSection>
    </Page>
  );
}
