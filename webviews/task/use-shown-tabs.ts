import { useRead } from '../data/use-read';
import { TAB_IDS, type TabId } from './tabs';

/** A task's tabs. Shell is among them once it is known that the runner has containers, but not for a viewer. */
export function useShownTabs(task: string | undefined): TabId[] {
  const { kind, value } = useRead('lazy/terminals/list', task === undefined ? null : { task });
  const refusal = value?.refusals.shell?.code;
  const hasShell = kind !== 'loading' && refusal !== 'no_container' && refusal !== 'role_required';
  return TAB_IDS.filter((tab) => tab !== 'shell' || hasShell);
}
