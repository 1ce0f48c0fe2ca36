import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';

const COMPACT = new Intl.NumberFormat('en-US', {
  notation: 'compact',
  maximumSignificantDigits: 6,
});

/** The values at the plot's edges. */
interface Scale {
  bottom: number;
  top: number;
}

interface Props {
  title: string;
  scale: Scale;
  /** One for each column, oldest first. */
  points: { name: string; text: string }[];
  /** The marks, placed in percentages. */
  children: ComponentChildren;
}

/** A plot with a column for each turn. It is a slider, so that keys and screen readers can walk it. */
export function TurnChart({ title, scale, points, children }: Props): JSX.Element {
  const [chosen, choose] = useState<string | null>(null);
  const last = points.length - 1;
  const found = points.findIndex(({ name }) => name === chosen);
  const index = found === -1 ? last : found;
  const reading = `${points[index]?.name ?? ''}: ${points[index]?.text ?? ''}`;
  const goTo = (wanted: number): void =>
    choose(wanted >= last ? null : (points[Math.max(0, wanted)]?.name ?? null));

  function onKeyDown(event: KeyboardEvent): void {
    const steps: Partial<Record<string, number>> = {
      ...{ ArrowLeft: -1, ArrowDown: -1, PageDown: -10, Home: -Infinity },
      ...{ ArrowRight: 1, ArrowUp: 1, PageUp: 10, End: Infinity },
    };
    const step = steps[event.key];
    if (step === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    goTo(index + step);
  }

  function onPointer({ currentTarget, clientX }: PointerEvent): void {
    const { left, width } = (currentTarget as Element).getBoundingClientRect();
    goTo(Math.floor(((clientX - left) / width) * points.length));
  }

  return (
    <div class="panel stack tight">
      <h3>{title}</h3>
      <div class="stat-chart muted small">
        <div class="stat-scale" aria-hidden="true">
          {[scale.top, (scale.top + scale.bottom) / 2, scale.bottom].map((value) => (
            <span key={value}>{COMPACT.format(value)}</span>
          ))}
        </div>
        <div
          class="stat-plot"
          role="slider"
          tabIndex={0}
          aria-label={title}
          aria-valuemin={1}
          aria-valuemax={points.length}
          aria-valuenow={index + 1}
          aria-valuetext={reading}
          onKeyDown={onKeyDown}
          onPointerDown={onPointer}
          onPointerMove={onPointer}
        >
          <svg aria-hidden="true">
            <rect
              class="stat-cursor"
              x={`${(index / points.length) * 100}%`}
              width={`${100 / points.length}%`}
              height="100%"
            />
            {['0%', '50%', '100%'].map((y) => (
              <line key={y} class="stat-grid" x2="100%" y1={y} y2={y} />
            ))}
            {children}
          </svg>
        </div>
        <div class="stat-ends" aria-hidden="true">
          <span>{points[0]?.name}</span>
          {last > 0 && <span>{points[last]?.name}</span>}
        </div>
      </div>
      <p class="small stat-reading" aria-hidden="true">
        {reading}
      </p>
    </div>
  );
}

/** Round edges that the values fit between, with a whole number halfway. */
export function scaleFor(least: number, most: number): Scale {
  const unit = 10 ** Math.floor(Math.log10(Math.max(10, most - least)));
  return { bottom: Math.floor(least / unit) * unit, top: (Math.floor(most / unit) + 1) * unit };
}
