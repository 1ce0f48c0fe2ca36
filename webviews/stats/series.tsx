import type { JSX } from 'preact';
import { percentText } from '../../shared/stats-wording';

/** Each series has a texture as well as a colour. */
const TEXTURES = ['', 'M-1 1 1-1M0 6 6 0M5 7 7 5', 'M2 3h2', 'M0 3h6', 'M3 0v6'];

export function fillOf(series: number): string {
  return `url(#stat-series-${series})`;
}

/** Defines what `fillOf` refers to, once for the page. */
export function SeriesPatterns(): JSX.Element {
  return (
    <svg class="visually-hidden" aria-hidden="true">
      {TEXTURES.map((path, series) => (
        <pattern
          key={series}
          id={`stat-series-${series}`}
          width="6"
          height="6"
          patternUnits="userSpaceOnUse"
        >
          <rect class={`stat-series-${series}`} width="6" height="6" />
          {path !== '' && <path class="stat-texture" d={path} />}
        </pattern>
      ))}
    </svg>
  );
}

export interface LegendEntry {
  label: string;
  value: string;
  /** From 0 to 1. */
  share: number | null;
}

/** The entries are in the order of the series. */
export function SeriesLegend({ entries }: { entries: LegendEntry[] }): JSX.Element {
  return (
    <ul class="stat-legend">
      {entries.map(({ label, value, share }, series) => (
        <li key={label}>
          <svg width="14" height="14" aria-hidden="true">
            <rect width="14" height="14" rx="2" fill={fillOf(series)} />
          </svg>
          {label} <strong>{value}</strong>{' '}
          {share !== null && <span class="muted">{percentText(share)}</span>}
        </li>
      ))}
    </ul>
  );
}
