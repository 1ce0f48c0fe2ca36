import { messageOf, Refusal } from '../../shared/refusal';
import { errorCode } from '../home/error-code';

const FILE_FAULTS: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

export function unreadableFile(path: string, error: unknown, next: string): Refusal {
  if (error instanceof Refusal) return error;
  const cause = FILE_FAULTS[errorCode(error) ?? ''] ?? messageOf(error);
  return new Refusal('file_unreadable', `${path} cannot be read: ${cause}.`, { next });
}
