import { nearestName } from '../../../shared/nearest-name';
import type { Place } from '../../../shared/refusal';
import { SEARCH_SCOPES, type SearchScope, TASK_BELONGINGS } from '../../../shared/search-syntax';
import { momentOf, SINCE_FORMS } from '../../../shared/since';
import { ENDED, OPEN, TASK_STATUSES } from '../../../shared/task-status';
import type { Filter } from './query';
import { type Field, invalidQuery } from './tokens';

interface Written {
  field: Field;
  value: string;
  place: Place;
}

export function filterOf(written: Written, now: number): Filter {
  const { field, value, place } = written;
  if (value === '') {
    throw invalidQuery(
      place,
      `${field}: has no value.`,
      `Write one straight after the colon, or quote "${field}:" to look for it as text.`,
    );
  }
  switch (field) {
    case 'task':
    case 'goal':
      return { is: field, text: value };
    case 'tag':
      return { is: field, text: value.replace(/^#/, '').toLowerCase().normalize('NFC') };
    case 'status': {
      const status = oneOf([...TASK_STATUSES, 'open', 'ended'], written);
      if (status === 'open') return { is: field, statuses: OPEN };
      return { is: field, statuses: status === 'ended' ? ENDED : [status] };
    }
    case 'in':
      return { is: field, scope: oneOf(Object.keys(SEARCH_SCOPES) as SearchScope[], written) };
    case 'has':
      return { is: field, belonging: oneOf(TASK_BELONGINGS, written) };
    case 'created':
    case 'updated':
      return { is: field, ...periodOf(written, now) };
  }
}

function oneOf<const Name extends string>(names: readonly Name[], written: Written): Name {
  const { field, value, place } = written;
  const name = names.find((each) => each === value.toLowerCase());
  if (name !== undefined) return name;
  const meant = nearestName(value, names);
  throw invalidQuery(
    place,
    `${field}: does not take "${value}".`,
    `${meant === undefined ? '' : `Did you mean ${field}:${meant}? `}It takes ${names.join(', ')}.`,
  );
}

function periodOf({ field, value, place }: Written, now: number): { from: number; until: number } {
  const [, comparison = '', when = ''] = /^([<>]=?)?(.*)$/.exec(value) ?? [];
  const start = momentOf(when.toLowerCase(), now) ?? momentOf(when.toUpperCase(), now);
  if (start === null) {
    throw invalidQuery(
      place,
      `${field}: needs a date or a span of time.`,
      `After < or >, give ${SINCE_FORMS}.`,
    );
  }
  const isDay = /^[\d-]+$/.test(when);
  // By the calendar, since not every day has 24 hours.
  const end = isDay ? new Date(start).setDate(new Date(start).getDate() + 1) : start + 1;
  if (comparison === '<') return { from: -Infinity, until: start };
  if (comparison === '<=') return { from: -Infinity, until: end };
  if (comparison === '>') return { from: end, until: Infinity };
  return { from: start, until: comparison === '' && isDay ? end : Infinity };
}
