import { type Command, Option } from 'commander';
import type { Input } from '../../../shared/protocol/methods';
import { renderAudit, renderLatency } from '../output/audit-text';
import type { Action, Session } from '../session';
import { wholeNumber } from './numbers';
import { sinceOption } from './since-option';

/** The verbs of `lazy stats` that read the proxy's audit trail. */
export function addAuditVerbs(stats: Command, action: Action): void {
  stats
    .command('latency')
    .description('say how fast each model endpoint answers, and how often it fails')
    .option('--task <task>', "only this task's requests")
    .addOption(sinceOption())
    .action(action(latency));
  stats
    .command('audit')
    .description('list the latest model requests, denied tool calls and connections')
    .option('--task <task>', "only this task's")
    .addOption(new Option('--kind <kind>', 'only these').choices(['request', 'denial', 'egress']))
    .addOption(
      new Option('--outcome <outcome>', 'only these').choices(['allowed', 'denied', 'failed']),
    )
    .addOption(sinceOption())
    .option('--limit <rows>', 'the most entries, up to 1000', wholeNumber, 50)
    .option('--cursor <next>', 'go on from where an earlier listing ended')
    .action(action(audit));
}

async function latency(session: Session, options: Input<'lazy/stats/latency'>): Promise<void> {
  const result = await session.call('lazy/stats/latency', {
    task: options.task,
    since: options.since,
  });
  await session.print(result, () => renderLatency(result));
}

async function audit(session: Session, options: Input<'lazy/stats/audit'>): Promise<void> {
  const { task, kind, outcome, since, limit, cursor } = options;
  const page = await session.call('lazy/stats/audit', {
    task,
    kind,
    outcome,
    since,
    limit,
    cursor,
  });
  await session.print(page, () => renderAudit(page));
}
