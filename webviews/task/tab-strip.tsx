import './tab-strip.css';
import type { JSX } from 'preact';
import { taskHref } from '../app/router';
import { LegendButton } from '../review/legend';
import { useReview } from '../review/task-scope';
import { useHeightAs } from '../ui/use-height';
import { type TabId, TABS } from './tabs';
import { useShownTabs } from './use-shown-tabs';
import { useChangedTabs, useTabFacts } from './use-tab-facts';

export function TabStrip({ current }: { current: TabId | null }): JSX.Element {
  const { code } = useReview();
  const tabs = useShownTabs(code);
  const facts = useTabFacts();
  const changed = useChangedTabs(facts, current);
  return (
    <nav ref={useHeightAs('--tabs-height')} class="tab-strip" aria-label="Task">
      {tabs.map((tab) => {
        const { count = 0, tone = '' } = facts[tab];
        return (
          <a
            key={tab}
            href={taskHref(code, tab)}
            data-tab={tab}
            data-key={TABS[tab].key}
            aria-current={tab === current ? 'page' : undefined}
          >
            {TABS[tab].title} {count !== 0 && <span class={`badge ${tone}`}>{count}</span>}
            {changed.includes(tab) && <span class="tab-dot" role="img" aria-label="changed" />}
          </a>
        );
      })}
      <LegendButton />
    </nav>
  );
}
