/**
 * Turns work that pauses in the middle into what it offers there, and a way to let it go on. This
 * lets a meeting be written as one function, with its clean-up in `finally`.
 */
export function occupy<Offer, Farewell, Result>(
  work: (offer: (offered: Offer) => Promise<Farewell>) => Promise<Result>,
): Promise<Offer & { leave: (farewell: Farewell) => Promise<Result> }> {
  return new Promise((resolve, reject) => {
    const result: Promise<Result> = work(
      (offered) =>
        new Promise((goOn) => {
          const leave = (farewell: Farewell): Promise<Result> => {
            goOn(farewell);
            return result;
          };
          resolve({ ...offered, leave });
        }),
    );
    // After the offer, a failure goes to whoever leaves.
    result.catch(reject);
  });
}
