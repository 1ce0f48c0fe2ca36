import { ArrowDownFromLine, ArrowUpFromLine, type IconNode, UnfoldVertical } from 'lucide';
import type { JSX } from 'preact';
import { counted, oneLine } from '../../../shared/plain-text';
import { Button } from '../../ui/button';
import type { Gap, Span } from './diff-lines';

const STEP = 20;

interface Props {
  gap: Gap;
  /** Whether any line is shown after it. */
  isLast: boolean;
  heading: string | undefined;
  columns: number;
  onReveal: (span: Span) => void;
}

export function GapRow({ gap, isLast, heading, columns, onReveal }: Props): JSX.Element {
  const { start, end, changed } = gap;
  const isLong = end - start > STEP;
  const reveal = (icon: IconNode, label: string, span: Span): JSX.Element => (
    <Button look="quiet small" icon={icon} label={label} onClick={() => onReveal(span)} />
  );
  return (
    <tr class="gap">
      <td colSpan={columns}>
        <div class="stays-left row">
          <span>
            {isLong &&
              start > 0 &&
              reveal(ArrowDownFromLine, `Show the next ${STEP} lines`, [start, start + STEP])}
            {isLong &&
              !isLast &&
              reveal(ArrowUpFromLine, `Show the ${STEP} lines above`, [end - STEP, end])}
            {reveal(UnfoldVertical, 'Show all of these lines', [start, end])}
          </span>
          {end === Infinity ? 'The rest of the file' : counted(end - start, 'line')}
          {changed > 0 && <span class="badge warn">{changed} changed</span>}
          {heading && <code>{oneLine(heading)}</code>}
        </div>
      </td>
    </tr>
  );
}
