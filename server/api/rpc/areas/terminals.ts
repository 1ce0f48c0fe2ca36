import type { terminalMethods } from '../../../../shared/protocol/terminals';
import { provideWorktree } from '../../../hands-on/provide-worktree';
import type { AreaHandlers } from '../dispatcher';

export const terminalHandlers: AreaHandlers<typeof terminalMethods> = (
  { terminals, ...services },
  streams,
) => ({
  'lazy/tasks/worktree': ({ task }, call) => provideWorktree(services, task, call),
  'lazy/terminals/open': async (params, call, peer) => {
    const terminal = await terminals.start(params, call);
    if (params.lifetime === 'connection') {
      terminal.onClose(peer.onClose(() => void terminals.close(terminal)));
    }
    return terminal.view;
  },
  'lazy/terminals/list': ({ task }) => terminals.list(task),
  'lazy/terminals/attach': ({ terminal, output, from: wanted }, _call, peer) => {
    const { from, live, read, leave } = terminals.get(terminal).attach(output, wanted);
    const { stream } = streams.add(read, () => {
      stopListening();
      leave();
    });
    // A stream is otherwise kept for its reader's return, and would hold the process up meanwhile.
    const stopListening = peer.onClose(() => streams.close(stream));
    return { stream, from, live };
  },
  'lazy/terminals/write': async ({ terminal, data, end }) => {
    await terminals.get(terminal).write(Buffer.from(data, 'base64'), end ? 'end' : 'more');
    return {};
  },
  'lazy/terminals/resize': async ({ terminal, size }) => {
    await terminals.get(terminal).resize(size);
    return {};
  },
  'lazy/terminals/wait': ({ terminal }) => terminals.get(terminal).ended,
  'lazy/terminals/close': ({ terminal }) => terminals.close(terminals.get(terminal)),
});
