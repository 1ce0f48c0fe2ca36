import { X509Certificate } from 'node:crypto';
import { LEFTOVER_KINDS } from '../../shared/leftover-kinds';
import { counted } from '../../shared/plain-text';
import type { Params } from '../../shared/protocol/methods';
import type { Check } from '../../shared/protocol/setup';
import { caFilePath, readCaFile, splitCertificates } from '../config/ca-file';
import type { ConfigFile } from '../config/config-file';
import type { Repository } from '../git/repository';
import type { ProjectLayout } from '../home/layout';
import type { Log } from '../home/log';
import type { Credentials } from '../proxy/credentials';
import type { RunnerSite } from '../runner/select-runner';
import type { Store } from '../store/store';
import { credentialFinding, registryFinding } from './credential-findings';
import { type DashboardAddress, describeDashboard, whyOutOfReach } from './dashboard-address';
import { keepReport } from './doctor-report';
import { check, type Depth, type Finding, ok, warning } from './finding';
import { type FindLeftovers, leftoverChecks } from './leftover-checks';
import { runnerChecks } from './runner-checks';

interface Collaborators {
  store: Store;
  layout: ProjectLayout;
  log: Log;
  configFile: ConfigFile;
  repository: Repository;
  credentials: Credentials;
  site: RunnerSite;
  web: { address(): Promise<DashboardAddress> };
  forgeChecks: (depth: Depth) => Promise<Check[]>;
  findLeftovers: FindLeftovers;
  checkProxy: () => Promise<Finding>;
  describeProvider: () => Promise<string>;
}

export async function runDoctor(
  collaborators: Collaborators,
  { depth }: Params<'lazy/system/doctor'>,
): Promise<Check[]> {
  const checks = await runChecks(collaborators, depth);
  // An editor makes quick runs unasked, and one of those would hide a failed probe.
  if (depth === 'quick') return checks;

  const stateOf = (wanted: string): Check['state'] =>
    checks.find(({ name }) => name === wanted)?.state ?? 'failed';
  // What keeps a kind from being listed has a failed check already.
  const canAskEngine = ['engine', 'config', 'image'].every((name) => stateOf(name) !== 'failed');
  const kinds = LEFTOVER_KINDS.filter((kind) =>
    kind === 'worktrees' ? stateOf('git') !== 'failed' : canAskEngine,
  );
  // After the others, whose probe has a container of its own.
  checks.push(...(await leftoverChecks(collaborators.findLeftovers, kinds)));
  keepReport(collaborators, checks);
  return checks;
}

async function runChecks(
  {
    store,
    configFile,
    repository,
    credentials,
    site,
    web,
    forgeChecks,
    checkProxy,
    describeProvider,
  }: Collaborators,
  depth: Depth,
): Promise<Check[]> {
  const { config, warnings } = configFile.read();
  const caFile = config.proxy.ca_file;
  const { issuer, client_id } = config.team.oidc;
  const isTeamInFull = depth === 'full' && store.members.isTeam();
  const asksProvider = isTeamInFull && (issuer ?? client_id) !== undefined;
  const proxy = config.server.dashboard_url;
  // Only browsers are sure to resolve a name under localhost.
  const asksProxy =
    isTeamInFull && proxy !== undefined && !new URL(proxy).hostname.endsWith('.localhost');
  const checks = await Promise.all([
    check('credential', () => credentialFinding(store, config, credentials, depth)),
    ...config.registries.map((registry) =>
      check('registry', () => registryFinding(registry, config, credentials, depth)),
    ),
    ...(caFile === undefined ? [] : [check('ca_file', () => caFileFinding(site, caFile))]),
    check('git', async () => {
      await repository.requireUsable();
      const [version, user] = await Promise.all([repository.gitVersion(), repository.identity()]);
      return ok(`${version}, committing as ${user.name} <${user.email}>`);
    }),
    check('config', async () => {
      const branch = configFile.require().git.default_branch;
      if (branch !== undefined && (await repository.branchTip(branch)) === null) {
        const next = 'Make that branch, or correct git.default_branch in lazy.toml.';
        return warning(`The default branch, ${branch}, is not in this repository.`, {
          next,
          files: [configFile.path],
        });
      }
      if (warnings.length === 0) return ok(configFile.path);
      return warning(warnings.join('\n'), {
        next: 'Correct those lines of lazy.toml.',
        files: [configFile.path],
      });
    }),
    forgeChecks(depth),
    check('store', () => ok(`${store.path}, format ${store.format}`)),
    check('dashboard', async () => dashboardFinding(await web.address(), store)),
    ...(asksProxy ? [check('proxy', checkProxy)] : []),
    ...(asksProvider ? [check('oidc', async () => ok(await describeProvider()))] : []),
    runnerChecks(site, config, depth),
  ]);
  return checks.flat();
}

function dashboardFinding(address: DashboardAddress, store: Store): Finding {
  const fault = address.hostFault ?? (store.members.isTeam() ? whyOutOfReach(address) : null);
  const detail = describeDashboard(address);
  return fault === null ? ok(detail) : warning(`${detail}. ${fault.message}`, fault.remedy);
}

function caFileFinding({ projectRoot }: RunnerSite, setting: string): Finding {
  const certificates = splitCertificates(readCaFile(projectRoot, setting) ?? '').map(
    (pem) => new X509Certificate(pem),
  );
  const count = counted(certificates.length, 'certificate');
  const detail = `${caFilePath(projectRoot, setting)}, ${count}`;
  if (certificates.some(({ validTo }) => Date.parse(validTo) > Date.now())) return ok(detail);
  return warning(`${detail}, all expired.`, { next: "Get your authority's current certificate." });
}
