import type { JSX } from 'preact';
import { describeMissing } from '../../shared/credential-variables';
import { useMe } from '../data/use-me';
import { useRead } from '../data/use-read';

/** Tells a member that a start would be refused, before they have written the task. */
export function ConnectNotice(): JSX.Element | null {
  return useMe() === null ? null : <MissingCredentials />;
}

function MissingCredentials(): JSX.Element | null {
  const { missing = [] } = useRead('lazy/auth/list', {}).value ?? {};
  if (missing.length === 0) return null;
  return (
    <p class="callout warn" role="status">
      {describeMissing(missing)} <a href="/settings/credentials">Connect yours</a>
    </p>
  );
}
