const UNITS = [
  { name: 'd', seconds: 86_400 },
  { name: 'h', seconds: 3600 },
  { name: 'm', seconds: 60 },
];

export function ago(time: string): string {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  const unit = UNITS.find((candidate) => seconds >= candidate.seconds);
  return unit === undefined ? 'just now' : `${Math.floor(seconds / unit.seconds)}${unit.name} ago`;
}

/** Local time, with the date unless it is today. */
export function clockTime(time: string): string {
  const date = new Date(time);
  const two = (number: number): string => String(number).padStart(2, '0');
  const clock = [date.getHours(), date.getMinutes(), date.getSeconds()].map(two).join(':');
  if (date.toDateString() === new Date().toDateString()) return clock;
  return `${date.getFullYear()}-${two(date.getMonth() + 1)}-${two(date.getDate())} ${clock}`;
}

/** A length of time, in its two largest units. */
export function spanText(ms: number): string {
  if (ms > 0 && ms < 1000) return '<1s';
  const whole = Math.round(ms / 1000);
  const index = UNITS.findIndex(({ seconds }) => whole >= seconds);
  const large = UNITS[index];
  if (large === undefined) return `${whole}s`;
  const small = UNITS[index + 1] ?? { name: 's', seconds: 1 };
  const rest = Math.floor((whole % large.seconds) / small.seconds);
  return `${Math.floor(whole / large.seconds)}${large.name} ${rest}${small.name}`;
}
