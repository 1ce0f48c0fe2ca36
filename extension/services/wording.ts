import type { ServicesView, ServiceView } from '../../shared/protocol/services';

export function standingOf({ container }: ServicesView, service: ServiceView): string {
  if (service.isListening) return `listening on port ${service.port}`;
  if (container === 'stopped') return 'the container is not running';
  return `nothing listening on port ${service.port}`;
}
