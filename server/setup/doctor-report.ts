import { type Check, type DoctorReport, doctorReport } from '../../shared/protocol/setup';
import type { ProjectLayout } from '../home/layout';
import type { Log } from '../home/log';
import { readOptionalFile } from '../home/optional-file';
import { replaceFile } from '../home/replace-file';
import type { Store } from '../store/store';

export function keepReport(
  { layout, store, log }: { layout: ProjectLayout; store: Store; log: Log },
  checks: Check[],
): void {
  const report: DoctorReport = { at: new Date().toISOString(), checks };
  try {
    replaceFile(layout.doctorReport, `${JSON.stringify(report)}\n`, 0o600);
  } catch (error) {
    // A full disk is just when the person needs the doctor's answer.
    log.error("The doctor's report could not be kept", error);
    return;
  }
  store.announce({ area: 'doctor', task: null });
}

export function lastReport(layout: ProjectLayout): DoctorReport | null {
  const text = readOptionalFile(layout.doctorReport);
  if (text === null) return null;
  try {
    return doctorReport.parse(JSON.parse(text));
  } catch {
    // A damaged report is as good as none, and the next run replaces it.
    return null;
  }
}
