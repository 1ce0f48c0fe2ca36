import type { Project as Location } from '../../server/client/project';
import { Refusal } from '../../shared/refusal';

/** What a member cannot reach from another machine, and what to do instead. */
const ON_THE_SERVER = {
  worktree: [
    "A task's files are",
    'Read them in the diff, or change them with "lazy: Open Shell".',
  ],
  checkout: ["The project's files are", 'Ask an admin to look at them there.'],
  config: ['lazy.toml is', 'An admin can change it there, or in the settings of the dashboard.'],
  daemon: ['The daemon runs', 'An admin can stop or restart it there.'],
  log: ["The daemon's log is", 'An admin can read it there, with "lazy daemon logs".'],
  passphrase: ['The passphrase is typed only', 'Ask an admin to do this at its terminal.'],
  import: [
    'Conversations are imported from files',
    'An admin can run "lazy import-conversation" there.',
  ],
} as const;

type Wanted = keyof typeof ON_THE_SERVER;

/** The project's place on this machine. Refuses for a team's project, which has none. */
export function requireLocal(
  { location }: { location: Location | null },
  wanted: Wanted,
): Location {
  if (location === null) throw onTheServer(wanted);
  return location;
}

export function onTheServer(wanted: Wanted): Refusal {
  const [subject, next] = ON_THE_SERVER[wanted];
  return new Refusal('server_only', `${subject} on the team's server.`, { next });
}
