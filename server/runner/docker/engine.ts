import { z } from 'zod';

export type EngineType = 'docker' | 'podman';

/** What lazy needs to know about a container engine. */
export interface Engine {
  /** A DOCKER_HOST value. */
  host: string;
  /** Such as "Docker 20.10.24". */
  name: string;
  flavour: EngineType;
  /** Whether uid 0 in a container is the user on this machine. */
  rootless: boolean;
  /** Whether a rootful engine shifts the uids of its containers (userns-remap). */
  remapsUsers: boolean;
  hasSelinux: boolean;
  canPause: boolean;
  hasBuildKit: boolean;
  cpuCount: number | null;
  /** Without the matching cgroup controller, an engine rejects or ignores a limit. */
  canLimit: { memory: boolean; cpus: boolean; pids: boolean };
}

const versionSchema = z.object({
  Version: z.string(),
  ApiVersion: z.string(),
  Components: z.array(z.object({ Name: z.string() })).nullish(),
});

const infoSchema = z.object({
  SecurityOptions: z.array(z.string()).nullish(),
  OperatingSystem: z.string().optional(),
  KernelVersion: z.string().optional(),
  CgroupDriver: z.string().optional(),
  CgroupVersion: z.string().optional(),
  NCPU: z.number().optional(),
  MemoryLimit: z.boolean().optional(),
  CpuCfsQuota: z.boolean().optional(),
  PidsLimit: z.boolean().optional(),
});

/** Docker 18.09. */
const FIRST_API_WITH_BUILDKIT = 39;

/** Reads an engine's answers to `/version` and `/info`. Throws if they are not an engine's. */
export function describeEngine(
  host: string,
  answers: { version: unknown; info: unknown },
  platform: NodeJS.Platform,
): Engine {
  const version = versionSchema.parse(answers.version);
  const info = infoSchema.parse(answers.info);
  const isPodman = version.Components?.some(({ Name }) => /podman/i.test(Name)) ?? false;
  const has = (feature: string): boolean =>
    info.SecurityOptions?.some((option) => option.split(',').includes(`name=${feature}`)) ?? false;
  // Its virtual machine shows the user's files as root's, as a rootless engine does.
  const isDesktopForLinux =
    platform === 'linux' &&
    info.OperatingSystem === 'Docker Desktop' &&
    info.KernelVersion?.includes('linuxkit') === true;
  const hasCgroups =
    info.CgroupDriver !== 'none' && !(has('rootless') && info.CgroupVersion === '1');
  // Podman's compatible answer denies controllers that it does have.
  const supports = (flag: boolean | undefined): boolean =>
    hasCgroups && (isPodman || flag !== false);
  const [apiMajor = 0, apiMinor = 0] = version.ApiVersion.split('.').map(Number);

  return {
    host,
    name: `${isPodman ? 'Podman' : 'Docker'} ${version.Version.replace(/\+.*/, '')}`,
    flavour: isPodman ? 'podman' : 'docker',
    rootless: has('rootless') || isDesktopForLinux,
    remapsUsers: has('userns'),
    hasSelinux: has('selinux'),
    canPause: hasCgroups,
    hasBuildKit: !isPodman && (apiMajor > 1 || apiMinor >= FIRST_API_WITH_BUILDKIT),
    cpuCount: info.NCPU ?? null,
    canLimit: {
      memory: supports(info.MemoryLimit),
      cpus: supports(info.CpuCfsQuota),
      pids: supports(info.PidsLimit),
    },
  };
}
