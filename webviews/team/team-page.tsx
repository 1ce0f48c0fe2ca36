import './team.css';
import type { JSX } from 'preact';
import { useRead } from '../data/use-read';
import { RoleSection } from '../operations/by-role';
import { Loaded } from '../ui/loaded';
import { NotFound } from '../ui/not-found';
import { AuditPage } from './audit-page';
import { MembersPage } from './members-page';

/** Everything under /members, where a single user finds nothing. */
export function TeamPage({ section }: { section: string | undefined }): JSX.Element {
  return (
    <Loaded reading={useRead('lazy/team/me', {})}>
      {({ isTeam }) => {
        if (isTeam && section === undefined) return <MembersPage />;
        return isTeam && section === 'audit' ? (
          <RoleSection needs="lazy/team/audit">
            <AuditPage />
          </RoleSection>
        ) : (
          <NotFound />
        );
      }}
    </Loaded>
  );
}
