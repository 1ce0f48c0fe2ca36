import './shell.css';
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useErrorBoundary } from 'preact/hooks';
import { messageOf } from '../../shared/refusal';
import { useCell } from '../data/cell';
import { TopBar } from '../project/top-bar';
import { CommandLine } from '../ui/command-line';
import { ProblemPanel } from '../ui/problem-panel';
import { useAddress, useServices } from './services';

const TOAST_MS = 6000;

/** What is around every page. */
export function Shell({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <>
      <TopBar />
      <main id="main" class="page" tabIndex={-1}>
        <FaultBoundary>{children}</FaultBoundary>
      </main>
      <div class="notices">
        <Toast />
        <ConnectionBanner />
      </div>
      <OpenDialog />
    </>
  );
}

function OpenDialog(): JSX.Element {
  return <>{useCell(useServices().dialog)}</>;
}

function ConnectionBanner(): JSX.Element | null {
  const state = useCell(useServices().connection.state);
  if (state.kind !== 'down') return null;
  const { message, remedy } = state.problem;
  return (
    <div class="connection-banner" role="alert">
      <span>
        <strong>{message}</strong> {remedy.next}
      </span>
      {remedy.command !== undefined && <CommandLine command={remedy.command} />}
    </div>
  );
}

function Toast(): JSX.Element {
  const { toast } = useServices();
  const shown = useCell(toast);
  useEffect(() => {
    const timer = setTimeout(() => toast.set(null), TOAST_MS);
    return () => clearTimeout(timer);
  }, [toast, shown]);
  return <div role="status">{shown && <p class="toast">{shown.text}</p>}</div>;
}

function FaultBoundary({ children }: { children: ComponentChildren }): JSX.Element {
  const [fault, reset] = useErrorBoundary(reportError) as [unknown, () => void];
  const { path } = useAddress();
  useEffect(reset, [path]);
  if (fault === undefined) return <>{children}</>;
  const message = `This page could not be shown: ${messageOf(fault)}`;
  return (
    <ProblemPanel
      problem={{
        code: 'page_fault',
        message,
        remedy: { next: 'Reload it. What you typed is saved.' },
      }}
    />
  );
}
