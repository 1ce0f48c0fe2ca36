import { useRead } from '../data/use-read';
import { TAB_IDS, type TabId } from './tabs';

/** A task's tabs. Shell is among them once it is known that the runner has containers. */
export function useShownTabs(task: string | undefined): TabId[] {
  const { kind, value } = useRead('lazy/terminals/list', task === undefined ? null : { task });
  const hasShell = kind !== 'loading' && value?.refusals.shell?.code !== 'no_container';
  return TAB_IDS.filter((tab) => tab !== 'shell' || hasShell);
}
