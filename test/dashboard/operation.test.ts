import { expect, it } from 'vitest';
import { Refusal } from '../../shared/refusal';
import type { Connection } from '../../webviews/data/connection';
import { Operation } from '../../webviews/operations/operation';

it('repeats a refused call with the form as it is now, after a second press while it ran', async () => {
  const sent: object[] = [];
  const request = (_method: string, params: object): Promise<never> => {
    sent.push(params);
    return Promise.reject(new Refusal('queued_comments', 'No.', { next: 'Waive them.' }));
  };
  const connection = { client: () => Promise.resolve({ request }) };
  const operation = new Operation(connection as unknown as Connection);
  const method = 'lazy/merge/accept';
  const [first, edited] = [
    { task: 't', reason: 'Look' },
    { task: 't', reason: 'Looks right' },
  ];

  await Promise.all([operation.run(method, first), operation.run(method, edited)]);
  await operation.repeat({ method, params: { ...first, allowQueuedComments: true } }, edited);

  expect(sent).toMatchObject([first, { ...edited, allowQueuedComments: true }]);
});
