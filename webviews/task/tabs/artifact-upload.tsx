import { Paperclip } from 'lucide';
import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { requireArtifactSize } from '../../../shared/artifact-size';
import { type Problem, problemOf, Refusal } from '../../../shared/refusal';
import { Outcome } from '../../operations/outcome';
import { useOperation } from '../../operations/use-operation';
import { useReview } from '../../review/task-scope';
import { Button } from '../../ui/button';
import { Checkbox } from '../../ui/checkbox';
import { ProblemPanel } from '../../ui/problem-panel';

export function Upload(): JSX.Element {
  const { code: task } = useReview();
  const [operation] = useOperation();
  const [attach, setAttach] = useState(true);
  const [problem, setProblem] = useState<Problem | null>(null);
  const input = useRef<HTMLInputElement>(null);
  async function add(files: File[]): Promise<void> {
    setProblem(null);
    for (const file of files) {
      requireArtifactSize(file.name, file.size);
      if (
        (await operation.run('lazy/artifacts/add', {
          task,
          name: file.name,
          base64: await base64Of(file),
          attach,
        })) === null
      )
        return;
    }
  }
  return (
    <>
      {problem && <ProblemPanel problem={problem} />}
      <Outcome operation={operation} />
      <div class="row">
        <Button icon={Paperclip} onClick={() => input.current?.click()}>
          Add files
        </Button>
        <Checkbox checked={attach} onChange={setAttach}>
          Give them to the agent in its next turn
        </Checkbox>
        <input
          ref={input}
          type="file"
          multiple
          hidden
          onChange={({ currentTarget }) => {
            add([...(currentTarget.files ?? [])]).catch((error: unknown) =>
              setProblem(problemOf(error)),
            );
            currentTarget.value = '';
          }}
        />
      </div>
    </>
  );
}

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () =>
      resolve(typeof reader.result === 'string' ? (reader.result.split(',')[1] ?? '') : '');
    reader.onerror = () =>
      reject(
        new Refusal('file_unreadable', `${file.name} could not be read.`, {
          next: 'Choose it again.',
        }),
      );
    reader.readAsDataURL(file);
  });
}
