import { expect, it } from 'vitest';
import { RecentValues } from '../../shared/recent-values';

it('computes a value once, and forgets the one unused for longest when it is full', async () => {
  const values = new RecentValues<string>(4, (value) => value.length);
  const computed: string[] = [];
  const get = (key: string) => values.get(key, async () => (computed.push(key), key));
  await Promise.all([get('aa'), get('aa')]);
  for (const key of ['bb', 'aa', 'cc', 'aa', 'bb']) await get(key);
  expect(computed).toEqual(['aa', 'bb', 'cc', 'bb']);
});

it('does not remember a failure', async () => {
  const values = new RecentValues<string>(4, () => 1);
  await expect(values.get('a', () => Promise.reject(new Error('No')))).rejects.toThrow('No');
  expect(await values.get('a', async () => 'yes')).toBe('yes');
});
