import { useEffect } from 'preact/hooks';
import { useKept } from '../data/use-kept';
import { useDraft } from '../review/use-drafts';

/** The draft of a response to a raised item. */
export function responseBox(id: string): string {
  return `raised ${id}`;
}

/** That draft's text. It takes over any words that an earlier release kept in this browser alone. */
export function useResponse(id: string): ReturnType<typeof useDraft> {
  const [text, write] = useDraft(responseBox(id));
  const { fields, change } = useKept(`raised:${id}`, { text: '', goal: '', code: '' });
  useEffect(() => {
    if (fields.text === '') return;
    const both = `${text}\n\n${fields.text}`.trim();
    write(both, both.length);
    change({ text: '' });
  }, [fields.text]);
  return [text, write];
}
