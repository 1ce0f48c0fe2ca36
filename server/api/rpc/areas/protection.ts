import type { protectionMethods } from '../../../../shared/protocol/protection';
import { PassphraseFile } from '../../../home/passphrase-file';
import { listProtection, setProtection } from '../../../merge/protection/protect';
import type { AreaHandlers } from '../dispatcher';

export const protectionHandlers: AreaHandlers<typeof protectionMethods> = (services) => {
  const file = new PassphraseFile(services.layout.home);
  return {
    'lazy/protection/list': () => listProtection(services),
    'lazy/protection/set': (params) => setProtection(services, params),
    'lazy/passphrase/set': async ({ next, passphrase }) => {
      await file.set(next, passphrase);
      return { hasPassphrase: true };
    },
    'lazy/passphrase/remove': async ({ passphrase }) => {
      await file.remove(passphrase);
      return { hasPassphrase: false };
    },
  };
};
