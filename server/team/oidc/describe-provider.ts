import { OIDC_PATHS } from '../../../shared/dashboard-address';
import { Provider, type ProviderCollaborators } from './provider';

/** For the doctor. It refuses a provider that nobody could sign in with. */
export async function describeProvider(
  project: ProviderCollaborators,
  origin: string,
): Promise<string> {
  const issuer = await new Provider(project).check();
  return `${issuer}, which must allow the redirect URI ${origin}${OIDC_PATHS.callback}`;
}
