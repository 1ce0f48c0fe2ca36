import { Uri } from 'vscode';
import {
  type DiffDocument,
  fromUriParts,
  toUriParts,
  URI_SCHEME,
} from '../../shared/diff-document';
import type { FileChange } from '../../shared/file-change';
import type { Comparison } from './change-lists';
import type { Form } from './presentation';

/** It also hides the file's extension, by which VS Code would pick a language or a viewer. */
const SUMMARY_SUFFIX = ' (summary)';

export function toDiffUri(document: DiffDocument): Uri {
  return Uri.from({ scheme: URI_SCHEME, ...toUriParts(document) });
}

export function fromDiffUri(uri: Uri): DiffDocument | null {
  return uri.scheme === URI_SCHEME ? fromUriParts(uri) : null;
}

export function documentOf(
  { project, task, scope, from, to }: Comparison,
  { path, oldPath, pathBase64 }: Pick<FileChange, 'path' | 'oldPath' | 'pathBase64'>,
  side: DiffDocument['side'],
): DiffDocument {
  const oldFile = side === 'old' ? (oldPath ?? undefined) : undefined;
  return { project, task, file: path, oldFile, pathBase64, side, from, to, scope };
}

export function uriInForm(document: DiffDocument, form: Form): Uri {
  const uri = toDiffUri(document);
  return form === 'content' ? uri : uri.with({ path: uri.path + SUMMARY_SUFFIX });
}

/** Null for any other address, such as a folder's that the breadcrumbs ask about. */
export function formOf(uri: Uri): Form | null {
  const document = fromDiffUri(uri);
  if (document === null) return null;
  const { path } = toUriParts(document);
  if (uri.path === path) return 'content';
  return uri.path === path + SUMMARY_SUFFIX ? 'summary' : null;
}
