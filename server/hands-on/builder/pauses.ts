/** Long enough for an agent's CLI to have written its last answer down. */
const QUIET_MS = 2000;

interface Listeners {
  onResume: () => void;
  /** Calls take turns. It must not reject. */
  onPause: () => Promise<void>;
}

export interface PauseWatch {
  /** Cheap enough to call for each piece of an answer. */
  touch: () => void;
  /** Resolves when no listener is running any more. */
  stop: () => Promise<void>;
}

/** Tells when a builder's model traffic begins and when it goes quiet. An idle one costs nothing. */
export function watchPauses({ onResume, onPause }: Listeners): PauseWatch {
  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;
  let last = Promise.resolve();
  function pause(): void {
    timer = undefined;
    last = last.then(() => (isStopped ? undefined : onPause()));
  }
  return {
    touch() {
      if (timer !== undefined) return void timer.refresh();
      if (isStopped) return;
      timer = setTimeout(pause, QUIET_MS).unref();
      // After the request that is on its way.
      setImmediate(onResume);
    },
    stop() {
      isStopped = true;
      clearTimeout(timer);
      timer = undefined;
      return last;
    },
  };
}
