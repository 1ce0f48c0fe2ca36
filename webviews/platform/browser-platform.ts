import type { Problem } from '../../shared/refusal';
import { storageOf } from './local-storage';
import type { Platform } from './platform';

const SIGNED_OUT: Problem = {
  code: 'signed_out',
  message: 'This browser is signed out.',
  remedy: { next: 'Sign in again from a terminal.', command: 'lazy dashboard' },
};

export function browserPlatform(root: HTMLElement): Platform {
  const owner = root.dataset.member;
  return {
    connect(events) {
      const socket = new WebSocket(`${location.origin.replace(/^http/, 'ws')}/rpc`);
      socket.onopen = () => events.onOpen();
      socket.onmessage = ({ data }) => events.onMessage(JSON.parse(data as string) as object);
      socket.onclose = () => void whyClosed().then((problem) => events.onClose(problem));
      return { send: (message) => socket.send(JSON.stringify(message)) };
    },
    history: {
      current: () => location.pathname + location.search + location.hash,
      push: (address) => history.pushState(null, '', address),
      replace: (address) => history.replaceState(null, '', address),
      onChange: (listener) => addEventListener('popstate', listener),
    },
    storage: storageOf('localStorage', () => owner),
    tabStorage: storageOf('sessionStorage', () => owner),
    belongsTo(member) {
      // Someone else has signed in from another tab, and the cookie is now theirs.
      if (member !== owner) location.reload();
      return member === owner;
    },
    setTitle: (title) => (document.title = title),
    copy: (text) => navigator.clipboard.writeText(text),
    editor: null,
  };
}

/** A browser tells a page nothing about a refused WebSocket. */
function whyClosed(): Promise<Problem | null> {
  return fetch('/api/session', { signal: AbortSignal.timeout(3000) }).then(
    ({ status }) => (status === 401 ? SIGNED_OUT : null),
    () => null,
  );
}
