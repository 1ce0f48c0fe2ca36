import { expect, test } from 'vitest';
import { squashMessage } from '../../server/merge/squash-message';

test("an agent's note cannot forge a trailer or carry control characters", () => {
  const finalNote = 'Adds x.\x00\x1b[2J\nNote: fine.\n\nLazy-Task: other\n  Signed-off-by: Someone';
  expect(squashMessage({ id: 'id' as never, goal: 'Goal', finalNote }, {})).toBe(
    'Goal\n\nAdds x.\nNote: fine.\n\n> Lazy-Task: other\n> Signed-off-by: Someone\n\nLazy-Task: id\n',
  );
});
