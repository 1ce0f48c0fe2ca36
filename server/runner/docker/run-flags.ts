import { isIP } from 'node:net';
import { posix } from 'node:path';
import type Docker from 'dockerode';
import { reservationOf } from '../../../shared/variable-rules';
import { bytesOf } from '../../config/value-types';
import type { NetworkMode } from '../runner';
import { isOnAgentsGround, targetFault } from './mount-targets';

/** What `docker.run_args` adds to a container. */
export interface RunArgs {
  host: Docker.HostConfig;
  hostname?: string;
  labels: Record<string, string>;
  /** For every process that the supervisor starts, and not for the supervisor itself. */
  variables: Record<string, string>;
}

/** `refused` completes "--flag, which …". */
type Outcome = 'applied' | 'bad_value' | { refused: string };

interface Flag {
  /** Completes "It takes …". */
  takes: string;
  apply: (value: string, to: RunArgs, network: NetworkMode) => Outcome;
}

const HOST_NAME = /^(?=.{1,253}$)[a-z\d][\w-]*(?:\.[\w-]+)*$/i;
const ULIMITS =
  'core cpu data fsize locks memlock msgqueue nice nofile nproc rss rtprio rttime sigpending stack';
/** Those that belong to the container's own namespaces. */
const OWN_SYSCTL = /^(?:net\.[\w.-]+|fs\.mqueue\.\w+|kernel\.(?:(?:msg|shm)\w+|sem))$/;
/** Not disks, memory, terminals or input, through which the host could be read or driven. */
const SAFE_DEVICE =
  /^\/dev\/(?:(?:dri|accel|snd)(?:\/\w+)?|nvidia[\w-]*|kfd|dxg|kvm|fuse|net\/tun|(?:video|ttyUSB|ttyACM)\d+|null|zero)$/;
const TMPFS_OPTION =
  /^(?:r[ow]|(?:no)?exec|nosuid|nodev|size=\d+[kmg%]?|mode=[0-7]{3,4}|[ug]id=\d+|nr_inodes=\d+[kmg]?)$/i;
const PROXY_VARIABLE = /^(?:(?:yarn_)?https?|all|no)_proxy$|^NODE_USE_ENV_PROXY$/i;

export const FLAGS: Record<string, Flag> = {
  '--add-host': { takes: 'NAME:ADDRESS, such as db:127.0.0.1', apply: addHost },
  '--device': {
    takes:
      'DEVICE[:PATH][:rwm], where DEVICE is one of /dev/dri, /dev/accel, /dev/snd, /dev/nvidia*, /dev/kfd, /dev/dxg, /dev/kvm, /dev/fuse, /dev/net/tun, /dev/video*, /dev/ttyUSB*, /dev/ttyACM*, /dev/null and /dev/zero, and PATH is in /dev',
    apply: device,
  },
  '--dns': resolverFlag('Dns', 'an IP address', (value) => isIP(value) !== 0),
  '--dns-option': resolverFlag('DnsOptions', 'an option such as ndots:2', (value) =>
    /^[\w-]+(?::\d+)?$/.test(value),
  ),
  '--dns-search': resolverFlag('DnsSearch', 'a domain', (value) => HOST_NAME.test(value)),
  '--env': { takes: 'NAME=VALUE', apply: variable },
  '--gpus': { takes: 'all, a count, or device=ID,ID', apply: gpus },
  '--group-add': {
    takes: "a group's number, above 0",
    apply(value, { host }) {
      if (!/^[1-9]\d{0,8}$/.test(value)) return 'bad_value';
      (host.GroupAdd ??= []).push(value);
      return 'applied';
    },
  },
  '--hostname': {
    takes: 'a host name of up to 63 characters',
    apply(value, to) {
      if (!HOST_NAME.test(value) || value.length > 63) return 'bad_value';
      to.hostname = value;
      return 'applied';
    },
  },
  '--label': {
    takes: 'NAME=VALUE',
    apply(value, { labels }) {
      const [name, text = ''] = splitAtEquals(value);
      if (!/^[a-z\d]\S*$/i.test(name)) return 'bad_value';
      if (name.startsWith('lazy.')) return { refused: 'may not set the labels under "lazy."' };
      labels[name] = text;
      return 'applied';
    },
  },
  '--shm-size': {
    takes: 'a size such as 512m or 2g',
    apply(value, { host }) {
      const bytes = bytesOf(value);
      if (!Number.isSafeInteger(bytes) || bytes === 0) return 'bad_value';
      host.ShmSize = bytes;
      return 'applied';
    },
  },
  '--sysctl': {
    takes: 'NAME=VALUE, where NAME is net.*, fs.mqueue.*, kernel.msg*, kernel.shm* or kernel.sem',
    apply(value, { host }) {
      const [name, setting] = splitAtEquals(value);
      if (!OWN_SYSCTL.test(name) || !setting) return 'bad_value';
      host.Sysctls = { ...host.Sysctls, [name]: setting };
      return 'applied';
    },
  },
  '--tmpfs': { takes: 'PATH[:OPTIONS], such as /scratch:size=1g,exec', apply: tmpfs },
  '--ulimit': {
    takes: `NAME=SOFT[:HARD], where SOFT is at most HARD and NAME is one of ${ULIMITS.replaceAll(' ', ', ')}`,
    apply: ulimit,
  },
};

export const SHORT_FLAGS: Record<string, string> = {
  '-e': '--env',
  '-h': '--hostname',
  '-l': '--label',
  '-m': '--memory',
  '-p': '--publish',
  '-P': '--publish-all',
  '-u': '--user',
  '-v': '--volume',
  '-w': '--workdir',
};

export const OWN_SETTINGS: Record<string, string> = {
  '--cpus': 'docker.cpus',
  '--env-file': '"lazy env set --project"',
  '--link': '[[sidecars]]',
  '--memory': 'docker.memory',
  '--memory-swap': 'docker.memory',
  '--mount': '[[mounts]]',
  '--net': 'runner.network',
  '--network': 'runner.network',
  '--pids-limit': 'docker.pids',
  '--publish': '[serve.services]',
  '--publish-all': '[serve.services]',
  '--volume': '[[mounts]]',
};

export const SANDBOX_BREAKERS: readonly string[] = [
  ...['--privileged', '--cap-add', '--security-opt', '--device-cgroup-rule', '--volumes-from'],
  ...['--pid', '--ipc', '--uts', '--userns', '--cgroupns', '--cgroup-parent', '--runtime'],
  ...['--user', '--entrypoint', '--workdir', '--restart', '--log-driver', '--use-api-socket'],
];

function needsOpenNetwork(network: NetworkMode, subject = ''): Outcome {
  return {
    refused: `has no effect${subject} while runner.network is "${network}". It needs runner.network = "open"`,
  };
}

function resolverFlag(
  field: 'Dns' | 'DnsOptions' | 'DnsSearch',
  takes: string,
  isValid: (value: string) => boolean,
): Flag {
  return {
    takes,
    apply(value, { host }, network) {
      if (!isValid(value)) return 'bad_value';
      if (network !== 'open') return needsOpenNetwork(network);
      (host[field] ??= []).push(value);
      return 'applied';
    },
  };
}

function addHost(value: string, { host }: RunArgs, network: NetworkMode): Outcome {
  const [, name = '', address = ''] = /^([^:=]*)[:=]\[?(.*?)\]?$/.exec(value) ?? [];
  if (!HOST_NAME.test(name) || (isIP(address) === 0 && address !== 'host-gateway')) {
    return 'bad_value';
  }
  if (network !== 'open' && !/^127\.|^::1$/.test(address)) {
    return needsOpenNetwork(network, ' for an address that is not loopback');
  }
  host.ExtraHosts = [...((host.ExtraHosts ?? []) as string[]), `${name}:${address}`];
  return 'applied';
}

function device(value: string, { host }: RunArgs): Outcome {
  const [, source = '', target = source, permissions = 'rwm'] =
    /^([^:]+)(?::(\/dev(?:\/[\w-]+)+))?(?::([rwm]{1,3}))?$/.exec(value) ?? [];
  if (!SAFE_DEVICE.test(source)) return 'bad_value';
  const added = { PathOnHost: source, PathInContainer: target, CgroupPermissions: permissions };
  host.Devices = [...((host.Devices ?? []) as Docker.DeviceMapping[]), added];
  return 'applied';
}

function variable(value: string, { variables }: RunArgs, network: NetworkMode): Outcome {
  const [name, text] = splitAtEquals(value);
  if (!/^[A-Za-z_]\w*$/.test(name)) return 'bad_value';
  if (text === undefined) {
    return { refused: "may not copy a variable from the daemon's own. It takes NAME=VALUE" };
  }
  if (/^(?:HOME|PWD|LAZY_\w*)$/.test(name)) return { refused: `may not set ${name}: lazy does` };
  if (network === 'proxied' && PROXY_VARIABLE.test(name)) {
    return { refused: `may not set ${name} while runner.network is "proxied": lazy does` };
  }
  const reserved = name === 'PATH' || PROXY_VARIABLE.test(name) ? undefined : reservationOf(name);
  if (reserved !== undefined) {
    return { refused: `may not set ${name}: ${reserved.reason}. ${reserved.next.slice(0, -1)}` };
  }
  variables[name] = text;
  return 'applied';
}

function gpus(value: string, { host }: RunArgs): Outcome {
  // On a command line, a list of devices needs quotes of its own.
  const wanted = value.replace(/^"(.*)"$/, '$1');
  const ids = /^device=([\w:-]+(?:,[\w:-]+)*)$/.exec(wanted)?.[1]?.split(',');
  if (ids === undefined && !/^(?:all|[1-9]\d{0,3})$/.test(wanted)) return 'bad_value';
  const which = ids ? { DeviceIDs: ids } : { Count: wanted === 'all' ? -1 : Number(wanted) };
  (host.DeviceRequests ??= []).push({ Driver: '', Capabilities: [['gpu']], ...which });
  return 'applied';
}

function tmpfs(value: string, { host }: RunArgs): Outcome {
  const [, path, list] = /^(\/[^:\p{Cc}]*)(?::(.+))?$/u.exec(value) ?? [];
  const options = list?.split(',') ?? [];
  if (path === undefined || !options.every((option) => TMPFS_OPTION.test(option))) {
    return 'bad_value';
  }
  const target = posix.resolve(path);
  const fault = targetFault(target);
  if (fault !== null) return { refused: fault };
  if (isOnAgentsGround(target)) {
    return {
      refused: "would leave a folder of root's on your machine. Use a volume in [[mounts]]",
    };
  }
  if (target === '/tmp') {
    if (options.includes('noexec') || options.includes('ro')) {
      return { refused: 'may not make /tmp ro or noexec: lazy writes and runs lazy-agent there' };
    }
    // The engine's default is noexec.
    if (!options.includes('exec')) options.push('exec');
  }
  host.Tmpfs = { ...host.Tmpfs, [target]: options.join(',') };
  return 'applied';
}

function ulimit(value: string, { host }: RunArgs): Outcome {
  const [, name = '', soft = '', hard = soft] =
    /^(\w+)=(-1|\d{1,15})(?::(-1|\d{1,15}))?$/.exec(value) ?? [];
  const size = (limit: string): number => (limit === '-1' ? Infinity : Number(limit));
  if (!ULIMITS.split(' ').includes(name) || size(soft) > size(hard)) return 'bad_value';
  const others = (host.Ulimits ?? []).filter(({ Name }) => Name !== name);
  host.Ulimits = [...others, { Name: name, Soft: Number(soft), Hard: Number(hard) }];
  return 'applied';
}

function splitAtEquals(pair: string): [string, string | undefined] {
  const at = pair.indexOf('=');
  return at === -1 ? [pair, undefined] : [pair.slice(0, at), pair.slice(at + 1)];
}
