import { DASHBOARD_HOSTNAME } from './dashboard-address';

/** Of the Start services command, in characters. */
export const COMMAND_LENGTH = 4000;
export const MOST_SERVICES = 100;

/** A service's name is a label of its host name. */
export const SERVICE_NAME = /^[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?$/;

export interface ServiceHost {
  service: string;
  /** A code or an id. */
  task: string;
}

export function isOneLine(text: string): boolean {
  return !/[\p{Cc}\p{Zl}\p{Zp}]/u.test(text.replaceAll('\t', ''));
}

export function serviceUrl({ service, task }: ServiceHost, port: number): string {
  return `http://${service}.${task}.${DASHBOARD_HOSTNAME}:${port}`;
}

/** What a `Host` header names. The port may be any, since a tunnel can stand in front on another. */
export function parseServiceHost(host: string): ServiceHost | null {
  const [service = '', task = '', ...rest] = host
    .toLowerCase()
    .replace(/:\d{1,5}$/, '')
    .split('.');
  const isNamed = SERVICE_NAME.test(service) && SERVICE_NAME.test(task);
  return isNamed && rest.join('.') === DASHBOARD_HOSTNAME ? { service, task } : null;
}
