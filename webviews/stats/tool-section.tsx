import type { JSX } from 'preact';
import type { ToolStats } from '../../shared/protocol/stats';
import {
  NO_TOOL_RECORD,
  observedText,
  TOOL_HEADINGS,
  toolNotes,
  toolRows,
} from '../../shared/stats-wording';
import type { Reading } from '../data/reads';
import { Loaded } from '../ui/loaded';
import { FigureTable } from './figure-table';

export function ToolSection({ reading }: { reading: Reading<ToolStats> }): JSX.Element {
  return (
    <section class="stack tight" aria-label="Tools">
      <h2>Tools</h2>
      <Loaded reading={reading}>
        {({ record }) =>
          record === null ? (
            <p class="muted">{NO_TOOL_RECORD}</p>
          ) : (
            <>
              <p>{observedText(record)}</p>
              {record.tools.length === 0 ? (
                <p>It saw no tool call.</p>
              ) : (
                <FigureTable
                  label="Tokens by tool"
                  headings={TOOL_HEADINGS}
                  rows={toolRows(record)}
                />
              )}
              {toolNotes(record).map((note) => (
                <p key={note} class="muted small">
                  {note}
                </p>
              ))}
            </>
          )
        }
      </Loaded>
    </section>
  );
}
