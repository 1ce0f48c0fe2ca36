import { ArrowDown, Play, RotateCw } from 'lucide';
import type { ComponentChildren, JSX } from 'preact';
import type { VerifyBlock } from '../../shared/verify-blocks';
import { BlockActions } from '../markdown/code-block';
import { RoleButton } from '../operations/by-role';
import { Button } from '../ui/button';
import { TerminalPanel } from './terminal-panel';
import { useTerminalAt } from './use-terminals';

/** Gives the `blocks` in a step's prose their buttons, and shows their terminals under it. */
export function RunnableStep({
  blocks,
  children,
}: {
  blocks: VerifyBlock[];
  children: ComponentChildren;
}): JSX.Element {
  const actionsOf = (line: number, text: string): ComponentChildren => {
    const block = blocks.find((each) => each.line === line && each.script === text);
    return block && <RunButtons block={block} />;
  };
  return (
    <>
      <BlockActions.Provider value={actionsOf}>{children}</BlockActions.Provider>
      {blocks.map(({ place }) => (
        <BlockTerminal key={place} place={place} />
      ))}
    </>
  );
}

function RunButtons({ block: { script, title, place } }: { block: VerifyBlock }): JSX.Element {
  const { session, whyNot, open } = useTerminalAt(place);
  const run = (): Promise<void> => open({ run: script, title });
  if (session === null) {
    return (
      <RoleButton
        needs="lazy/terminals/open"
        look="small"
        icon={Play}
        whyNot={whyNot}
        onClick={run}
      >
        Run in shell
      </RoleButton>
    );
  }
  const isStarting = session.phase.value.kind === 'starting';
  return (
    <>
      <Button
        look="small"
        icon={ArrowDown}
        label={`Open ${title}`}
        onClick={() => session.display.focus()}
      >
        Open
      </Button>
      <Button
        look="small"
        icon={RotateCw}
        label={`Re-run ${title}`}
        whyNot={isStarting ? 'It is starting.' : whyNot}
        onClick={run}
      >
        Re-run
      </Button>
    </>
  );
}

function BlockTerminal({ place }: { place: string }): JSX.Element | null {
  const { session } = useTerminalAt(place);
  return session && <TerminalPanel key={session.key} session={session} />;
}
