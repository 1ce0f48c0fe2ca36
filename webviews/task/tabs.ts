export const TAB_IDS = [
  'summary',
  'verify',
  'regions',
  'changes',
  'turns',
  'commits',
  'reviews',
  'subtasks',
  'raised',
  'comments',
  'journal',
  'artifacts',
  'stats',
  'services',
  'shell',
  'review',
] as const;
export type TabId = (typeof TAB_IDS)[number];

export const TABS: Record<TabId, { title: string; key?: string }> = {
  summary: { title: 'Summary', key: '1' },
  verify: { title: 'Verify', key: '2' },
  regions: { title: 'Regions', key: '3' },
  changes: { title: 'Changes', key: '4' },
  turns: { title: 'Turns', key: '5' },
  commits: { title: 'Commits' },
  reviews: { title: 'Reviews' },
  subtasks: { title: 'Subtasks', key: '6' },
  raised: { title: 'Raised', key: '7' },
  comments: { title: 'Comments' },
  journal: { title: 'Journal' },
  artifacts: { title: 'Artifacts' },
  stats: { title: 'Stats' },
  services: { title: 'Services' },
  shell: { title: 'Shell', key: '8' },
  review: { title: 'Current review', key: '9' },
};

/** The tab that the end of an address names. Null if it names none. */
export function tabOf([name = 'summary', ...rest]: readonly string[]): TabId | null {
  const tab = TAB_IDS.find((id) => id === name) ?? null;
  return rest.length > (tab === 'turns' || tab === 'commits' ? 1 : 0) ? null : tab;
}
