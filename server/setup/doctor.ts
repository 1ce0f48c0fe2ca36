import { X509Certificate } from 'node:crypto';
import { describeSource, NO_CREDENTIAL } from '../../shared/credential-variables';
import { LEFTOVER_KINDS } from '../../shared/leftover-kinds';
import type { Params } from '../../shared/protocol/methods';
import type { Check } from '../../shared/protocol/setup';
import { problemOf, type Remedy } from '../../shared/refusal';
import { resolveProfile } from '../agents/profiles';
import { caFilePath, readCaFile, splitCertificates } from '../config/ca-file';
import type { ConfigFile } from '../config/config-file';
import type { RegistryConfig } from '../config/registry-tables';
import type { Config } from '../config/schema';
import type { Repository } from '../git/repository';
import type { ProjectLayout } from '../home/layout';
import type { Log } from '../home/log';
import type { Credentials, CredentialUser } from '../proxy/credentials';
import { servedRegistries } from '../runner/company-network';
import { imageStatus, probeMounts } from '../runner/docker/docker-runner';
import { findEngine } from '../runner/docker/find-engine';
import { dockerOptions, hostRefusal, type RunnerSite } from '../runner/select-runner';
import type { Store } from '../store/store';
import { type DashboardAddress, describeDashboard, whyOutOfReach } from './dashboard-address';
import { keepReport } from './doctor-report';
import { type FindLeftovers, leftoverChecks } from './leftover-checks';

interface Collaborators {
  store: Store;
  layout: ProjectLayout;
  log: Log;
  configFile: ConfigFile;
  repository: Repository;
  credentials: Credentials;
  site: RunnerSite;
  web: { address(): Promise<DashboardAddress> };
  forgeChecks: (depth: 'quick' | 'full') => Promise<Check[]>;
  findLeftovers: FindLeftovers;
  checkProxy: () => Promise<Finding>;
  describeProvider: () => Promise<string>;
}

type Finding = Omit<Check, 'name'>;

const ok = (detail: string): Finding => ({ state: 'ok', detail, remedy: null });
const warning = (detail: string, remedy: Remedy): Finding => ({ state: 'warning', detail, remedy });

let probesUnderWay = 0;

/** Whether a doctor has a container of its own, which belongs to no task. */
export function isProbing(): boolean {
  return probesUnderWay > 0;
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
  depth: 'quick' | 'full',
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

async function check(name: string, look: () => Finding | Promise<Finding>): Promise<Check> {
  try {
    return { name, ...(await look()) };
  } catch (error) {
    const { code, message, remedy } = problemOf(error);
    // Everything but a turn works without a credential, and everything but a browser without a port.
    return {
      name,
      state: ['missing_credential', 'no_dashboard_port'].includes(code) ? 'warning' : 'failed',
      detail: message,
      remedy,
    };
  }
}

async function credentialFinding(
  store: Store,
  config: Config,
  credentials: Credentials,
  depth: 'quick' | 'full',
): Promise<Finding> {
  const profile = resolveProfile(config, { agent: null, type: 'task' });
  if (profile.credential === null) return ok(`The agent "${profile.name}" needs none`);
  const isOwn = ({ name }: { name: string }): boolean => name === profile.credential;
  // Only what the server's own terminal sets going would miss it.
  if (store.members.isTeam() && !credentials.describe().some(isOwn)) {
    return ok(
      `Each member connects their own ${profile.credential}, for the agent "${profile.name}"`,
    );
  }
  const found = await presenceOf(credentials, profile.credential, profile.name, depth);
  return ok(`${found}, for the agent "${profile.name}"`);
}

async function registryFinding(
  { name, url, credential = NO_CREDENTIAL }: RegistryConfig,
  config: Config,
  credentials: Credentials,
  depth: 'quick' | 'full',
): Promise<Finding> {
  if (servedRegistries(config).length === 0) {
    return warning(`${name} is not served, because runner.network is "none".`, {
      next: 'Use "proxied". With proxy.policy.egress_allowlist = ["nothing.invalid"], tasks reach only registries.',
    });
  }
  if (credential === NO_CREDENTIAL) return ok(`${name} at ${url}, without a credential`);
  const found = await presenceOf(credentials, credential, { registry: name }, depth);
  return ok(`${name} at ${url}, with ${found}`);
}

async function presenceOf(
  credentials: Credentials,
  name: string,
  user: CredentialUser,
  depth: 'quick' | 'full',
): Promise<string> {
  const found = credentials.requirePresent(name, user);
  // An editor makes quick runs unasked, and those must not bring up a keychain's prompt.
  if (depth === 'full') await credentials.require(name, user);
  return `${name} (${describeSource(found)})`;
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
  const count = `${certificates.length} certificate${certificates.length === 1 ? '' : 's'}`;
  const detail = `${caFilePath(projectRoot, setting)}, ${count}`;
  if (certificates.some(({ validTo }) => Date.parse(validTo) > Date.now())) return ok(detail);
  return warning(`${detail}, all expired.`, { next: "Get your authority's current certificate." });
}

async function runnerChecks(
  site: RunnerSite,
  config: Config,
  depth: 'quick' | 'full',
): Promise<Check[]> {
  const { type, network } = config.runner;
  if (type === 'host') {
    const refusal = hostRefusal(config);
    if (refusal !== null) {
      return [{ name: 'runner', state: 'failed', detail: refusal.message, remedy: refusal.remedy }];
    }
    const remedy = {
      next: 'To sandbox them, use containers.',
      command: 'lazy config set runner.type docker',
    };
    const detail = 'Agents run on this machine, unsandboxed, with all the access that you have.';
    return [{ name: 'runner', ...warning(detail, remedy) }];
  }

  const engine = await check('engine', async () => {
    const found = await findEngine({ type, env: site.env });
    const detail = `${found.name}${found.rootless ? ', rootless' : ''}, at ${found.host}; network ${network}`;
    if (found.canPause) return ok(detail);
    return warning(
      `${detail}. It cannot pause containers, so lazy stops an agent's processes while it reads their files, which is weaker.`,
      { next: 'An engine on cgroup v2 can pause.' },
    );
  });
  if (engine.state === 'failed') return [engine];

  const options = dockerOptions(site, config, type);
  const image = await check('image', async () => {
    const { name, state } = await imageStatus(options);
    if (state === 'ready') return ok(name);
    return warning(`${name} is ${state}.`, {
      next: 'The next turn gets it ready, or you can do so now.',
      command: 'lazy system build',
      action: { title: 'Build the image', method: 'lazy/system/build', params: {} },
    });
  });
  if (image.state !== 'ok' || depth === 'quick') return [engine, image];

  const mounts = await check('mounts', async () => {
    probesUnderWay++;
    const probe = await probeMounts(options).finally(() => probesUnderWay--);
    if (probe.ok) return ok(probe.detail);
    const next = "Share lazy's home folder with the engine, or try another file-sharing mode.";
    return { state: 'failed', detail: probe.detail, remedy: { next } };
  });
  return [engine, image, mounts];
}
