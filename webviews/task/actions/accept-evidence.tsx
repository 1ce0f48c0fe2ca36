import type { JSX } from 'preact';
import { counted } from '../../../shared/plain-text';
import { taskHref } from '../../app/router';
import { Markdown } from '../../markdown/markdown';
import { useReview, useTaskRead } from '../../review/task-scope';
import { Fold } from '../../ui/fold';
import { ListeningServices } from '../listening-services';
import { MaintainedFiles } from '../maintained-files';
import { ScreenshotButtons } from '../screenshots';
import { useVerified } from '../use-verified';

/** What there is to judge the work by, besides its diff. */
export function AcceptEvidence(): JSX.Element {
  const { code } = useReview();
  const { screenshots = [], steps = [] } = useTaskRead('lazy/reports/get').value?.report ?? {};
  const maintained = useTaskRead('lazy/maintained/list').value?.groups ?? [];
  const updated = maintained.filter(({ touched }) => touched).length;
  const verified = useVerified();
  return (
    <>
      {screenshots.length > 0 && <ScreenshotButtons screenshots={screenshots} />}
      <ListeningServices />
      {verified && (
        <Fold summary={`${verified.done} of ${counted(verified.total, 'step')} verified`}>
          {steps.map(({ key, text }) => (
            <Markdown key={key} text={text} />
          ))}
          <a href={taskHref(code, 'verify')}>Open Verify</a>
        </Fold>
      )}
      {maintained.length > 0 && (
        <Fold summary={`${updated} of ${counted(maintained.length, 'maintained group')} updated`}>
          <MaintainedFiles />
        </Fold>
      )}
    </>
  );
}
