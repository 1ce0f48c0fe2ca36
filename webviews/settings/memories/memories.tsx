import { Brain } from 'lucide';
import type { JSX } from 'preact';
import { useAddress } from '../../app/services';
import { useAll } from '../../data/use-read';
import { IfCleared } from '../../operations/by-role';
import { Empty } from '../../ui/empty';
import { FilterLinks, useFilter } from '../../ui/filter-links';
import { Loaded } from '../../ui/loaded';
import { Time } from '../../ui/time';
import { MEMORIES, memoryHref } from './address';
import { IndexPanel } from './index-panel';
import { MemoryForm } from './memory-form';
import { MemoryPage } from './memory-page';

const FILTERS = { current: 'Current', removed: 'Removed' };

export function Memories(): JSX.Element {
  const { query } = useAddress();
  const name = query.get('name');
  if (name) return <MemoryPage key={name} name={name} />;
  return query.get('do') === 'add' ? <MemoryForm memory={null} /> : <MemoryList />;
}

function MemoryList(): JSX.Element {
  const filter = useFilter('show', FILTERS);
  return (
    <>
      <div class="page-header">
        <p class="muted">
          Every prompt has a line for each, and an agent reads those that it needs.
        </p>
        <IfCleared needs="lazy/memory/save">
          <a class="button" href={`${MEMORIES}?do=add`}>
            Add a memory
          </a>
        </IfCleared>
      </div>
      <IndexPanel />
      <FilterLinks label="Which memories" name="show" choices={FILTERS} />
      <Loaded reading={useAll('lazy/memory/list', { filter })}>
        {(memories) =>
          memories.length === 0 ? (
            <Empty
              icon={Brain}
              title={filter === 'current' ? 'No memories' : 'No removed memories'}
            >
              {filter === 'current' && 'Add one, or ask the builder to remember something.'}
            </Empty>
          ) : (
            <ul class="rows" aria-label="Memories">
              {memories.map(({ name, description, at, removedAt }) => (
                <li key={name}>
                  <div class="row">
                    <strong class="grow">
                      <a href={memoryHref(name)}>{name}</a>
                    </strong>
                    <span class="muted small">
                      <Time at={removedAt ?? at} />
                    </span>
                  </div>
                  {description}
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </>
  );
}
