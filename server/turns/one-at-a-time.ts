/** Gives a function that runs the work for each key in order, however the work before it ended. */
export function oneAtATime(): <T>(key: object, work: () => Promise<T>) => Promise<T> {
  const latest = new WeakMap<object, Promise<unknown>>();
  return (key, work) => {
    const done = (latest.get(key) ?? Promise.resolve()).then(work, work);
    latest.set(key, done);
    return done;
  };
}
