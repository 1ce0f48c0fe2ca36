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
  'lazy/terminals/list': ({ task }, { actor }) => terminals.list(task, actor),
  'lazy/terminals/attach': ({ terminal, output, from: wanted }, { actor }, peer) => {
    const { from, live, read, leave } = terminals.get(terminal, actor).attach(output, wanted);
    const { stream } = streams.add(read, () => {
      stopListening();
      leave();
    });
    // A stream is otherwise kept for its reader's return, and would hold the process up meanwhile.
    const stopListening = peer.onClose(() => streams.close(stream));
    return { stream, from, live };
  },
  'lazy/terminals/write': async ({ terminal, data, end }, { actor }) => {
    await terminals.get(terminal, actor).write(Buffer.from(data, 'base64'), end ? 'end' : 'more');
    return {};
  },
  'lazy/terminals/resize': async ({ terminal, size }, { actor }) => {
    await terminals.get(terminal, actor).resize(size);
    return {};
  },
  'lazy/terminals/wait': ({ terminal }, { actor }) => terminals.get(terminal, actor).ended,
  'lazy/terminals/close': ({ terminal }, { actor }) =>
    terminals.close(terminals.get(terminal, actor)),
});
