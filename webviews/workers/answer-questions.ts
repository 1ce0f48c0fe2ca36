import { messageOf } from '../../shared/refusal';

/** The worker's end of a `BackgroundScript`. */
export function answerQuestions(answer: (question: never) => unknown): void {
  addEventListener('message', ({ data }) => {
    new Promise((resolve) => resolve(answer(data as never))).then(
      (result) => postMessage({ answer: result }),
      (error: unknown) => postMessage({ error: messageOf(error) }),
    );
  });
}
