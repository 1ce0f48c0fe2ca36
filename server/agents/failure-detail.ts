import { plainText } from '../../shared/plain-text';

/** An agent's words on a failure. Masking comes first, since a part of a value is not recognised. */
export function failureDetail(said: string, mask = (whole: string): string => whole): string {
  return plainText(mask(said)).trim().slice(0, 1000);
}
