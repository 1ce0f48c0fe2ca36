import './clusters.css';
import { Fragment, type JSX } from 'preact';
import { acceptedText, type ClusterProgress } from '../../shared/cluster';
import { taskHref } from '../app/router';

const CODES_LINKED = 8;

/** How far a cluster has got, with what is running and what is set aside as links. */
export function ProgressLine({ progress }: { progress: ClusterProgress }): JSX.Element {
  const { running, deferred, closed } = progress;
  return (
    <>
      {acceptedText(progress)}
      <Codes word="running" codes={running} />
      <Codes word="deferred" codes={deferred} />
      {closed > 0 && ` · ${closed} closed`}
    </>
  );
}

function Codes({ word, codes }: { word: string; codes: string[] }): JSX.Element | null {
  if (codes.length === 0) return null;
  return (
    <>
      {` · ${word} `}
      {codes.slice(0, CODES_LINKED).map((code, index) => (
        <Fragment key={code}>
          {index > 0 && ', '}
          <a class="cluster-link" href={taskHref(code)}>
            {code}
          </a>
        </Fragment>
      ))}
      {codes.length > CODES_LINKED && ` and ${codes.length - CODES_LINKED} more`}
    </>
  );
}
