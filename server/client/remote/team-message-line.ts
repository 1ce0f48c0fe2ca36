import type { Message } from 'vscode-jsonrpc/node';
import type { LineEvents, MessageLine } from '../message-line';
import { openTeamCarrier, type TeamOptions } from './connect-to-team';

/** As `openMessageLine`, to a team's daemon. Nothing may be sent before `onOpen`. */
export function openTeamMessageLine(
  origin: string,
  options: Pick<TeamOptions, 'home' | 'env'>,
  events: LineEvents,
): MessageLine {
  const opened = openTeamCarrier(origin, options).then(
    ({ transports, close }) => {
      transports.reader.onClose(() => events.onClose());
      transports.reader.listen((message) => events.onMessage(message));
      events.onOpen();
      return { writer: transports.writer, close };
    },
    // The client's own connection meets the same fault, and reports it.
    () => {
      events.onClose();
      return null;
    },
  );
  return {
    send: (message) =>
      void opened.then((line) => line?.writer.write(message as Message).catch(line.close)),
    // What was sent last, such as a draft, still arrives.
    close: () => void opened.then((line) => line?.writer.end()),
  };
}
