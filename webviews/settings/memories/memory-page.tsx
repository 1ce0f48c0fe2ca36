import type { JSX } from 'preact';
import type { MemoryView } from '../../../shared/protocol/memory';
import { useAddress } from '../../app/services';
import { useAll } from '../../data/use-read';
import { Markdown } from '../../markdown/markdown';
import { IfCleared, RoleButton } from '../../operations/by-role';
import { Outcome } from '../../operations/outcome';
import { useOperation } from '../../operations/use-operation';
import { Loaded } from '../../ui/loaded';
import { Time } from '../../ui/time';
import { memoryHref } from './address';
import { MemoryForm } from './memory-form';

/** One memory, removed or not, with its earlier versions. */
export function MemoryPage({ name }: { name: string }): JSX.Element {
  const isEditing = useAddress().query.get('do') === 'edit';
  return (
    <Loaded reading={useAll('lazy/memory/versions', { name })}>
      {([last, ...earlier]) =>
        last && (isEditing ? <MemoryForm memory={last} /> : <Shown last={last} earlier={earlier} />)
      }
    </Loaded>
  );
}

function Shown({ last, earlier }: { last: MemoryView; earlier: MemoryView[] }): JSX.Element {
  const { name, removedAt } = last;
  const [operation] = useOperation();
  const restore = ({ version }: MemoryView): Promise<unknown> =>
    operation.run('lazy/memory/restore', { name, version });
  return (
    <>
      <div class="row">
        <h2 class="grow">{name}</h2>
        {removedAt === null ? (
          <>
            <IfCleared needs="lazy/memory/save">
              <a class="button" href={`${memoryHref(name)}&do=edit`}>
                Edit
              </a>
            </IfCleared>
            <RoleButton
              needs="lazy/memory/save"
              look="danger"
              onClick={() => operation.run('lazy/memory/remove', { name })}
            >
              Remove
            </RoleButton>
          </>
        ) : (
          <>
            <span class="badge warn">Removed, and in no prompt</span>
            <RoleButton needs="lazy/memory/save" onClick={() => restore(last)}>
              Restore
            </RoleButton>
          </>
        )}
      </div>
      <Outcome operation={operation} />
      <article class="panel stack tight" aria-label={name}>
        <p class="muted">
          {last.description} · <Saved memory={last} />
        </p>
        <Markdown text={last.body} />
      </article>
      {earlier.length > 0 && (
        <section class="stack tight" aria-label="Earlier versions">
          <h2>Earlier versions</h2>
          <ul class="rows">
            {earlier.map((memory) => (
              <li key={memory.version}>
                <details>
                  <summary>
                    {memory.description} · <Saved memory={memory} />
                  </summary>
                  <div class="stack tight">
                    <Markdown text={memory.body} />
                    <div class="row">
                      <RoleButton
                        needs="lazy/memory/save"
                        look="small"
                        onClick={() => restore(memory)}
                      >
                        Restore this version
                      </RoleButton>
                    </div>
                  </div>
                </details>
              </li>
            ))}
          </ul>
        </section>
      )}
    </>
  );
}

function Saved({ memory: { actor, actorName, at } }: { memory: MemoryView }): JSX.Element {
  return (
    <>
      saved by {actorName ?? actor}, <Time at={at} />
    </>
  );
}
