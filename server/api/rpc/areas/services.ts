import type { serviceMethods } from '../../../../shared/protocol/services';
import { Forwards } from '../../../hands-on/services/forwards';
import { listServices, startContainer } from '../../../hands-on/services/list';
import { saveStartCommand } from '../../../hands-on/services/start-command';
import type { AreaHandlers } from '../dispatcher';

export const serviceHandlers: AreaHandlers<typeof serviceMethods> = (services, streams) => {
  const forwards = new Forwards(services);
  return {
    'lazy/services/list': (params) => listServices(services, params),
    'lazy/services/start': ({ task }, call) => startContainer(services, task, call),
    'lazy/services/setCommand': ({ command }) => {
      saveStartCommand(services.store, command);
      return { command };
    },
    'lazy/services/direct': (params) => services.directPorts.give(params),

    'lazy/forwards/open': async (params, call, peer) => {
      const opened = await forwards.start(params, call);
      peer.onClose(() => forwards.close(opened.forward));
      return opened;
    },
    'lazy/forwards/wait': async ({ forward }, call) => {
      await forwards.whenClosed(forward, call);
      return {};
    },
    'lazy/forwards/connect': async ({ forward }, call) => {
      const { connection, stream } = await forwards.connect(forward, call);
      const opened = streams.add(
        // The client may go on sending after the server has stopped.
        () => stream.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>,
        () => stream.readableEnded || stream.destroy(),
      );
      return { connection, ...opened };
    },
    'lazy/forwards/write': async ({ connection, data, end }, call) => {
      await forwards.write(connection, Buffer.from(data, 'base64'), end ? 'end' : 'more', call);
      return {};
    },
    'lazy/forwards/disconnect': ({ connection }, call) => {
      forwards.disconnect(connection, call);
      return {};
    },
  };
};
