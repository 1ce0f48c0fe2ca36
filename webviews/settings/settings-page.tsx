import type { ComponentType, JSX } from 'preact';
import { NotFound } from '../ui/not-found';
import { Page } from '../ui/page';
import { Browsers } from './browsers';
import { Configuration } from './configuration';
import { Credentials } from './credentials';
import { Doctor } from './doctor';
import { Memories } from './memories/memories';
import { Prompts } from './prompts';
import { Variables } from './variables';
import { RoleSection } from '../operations/by-role';
import type { Need } from '../data/use-access';

export const SECTIONS: Record<string, { title: string; Body: ComponentType; needs?: Need }> = {
  '': { title: 'Configuration', Body: Configuration, needs: 'lazy/config/get' },
  memories: { title: 'Memories', Body: Memories },
  credentials: { title: 'Credentials', Body: Credentials, needs: 'lazy/auth/list' },
  variables: { title: 'Variables', Body: Variables, needs: 'lazy/env/list' },
  doctor: { title: 'Doctor', Body: Doctor, needs: 'lazy/system/doctor' },
  browsers: { title: 'Browsers', Body: Browsers },
  prompts: { title: 'Prompts', Body: Prompts },
};

export function SettingsPage({ section }: { section: string }): JSX.Element {
  const Body = Object.hasOwn(SECTIONS, section) ? SECTIONS[section]?.Body : undefined;
  if (Body === undefined) return <NotFound />;
  return (
    <Page title="Settings">
      <nav class="filter-links" aria-label="Settings">
        {Object.entries(SECTIONS).map(([name, { title }]) => (
          <a
            key={name}
            href={name === '' ? '/settings' : `/settings/${name}`}
            aria-current={name === section ? 'page' : undefined}
          >
            {title}
          </a>
        ))}
      </nav>
      <RoleSection key={section} needs={SECTIONS[section]?.needs ?? 'viewer'}>
        <Body />
      </RoleSection>
    </Page>
  );
}
