import { createHash } from 'node:crypto';
import { posix } from 'node:path';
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

/**
 * VS Code's image viewer refuses an address with a query, so the document goes in the fragment.
 * The viewer asks for the bytes without that, so the path has to tell the versions apart.
 */
export function toPictureUri(document: DiffDocument): Uri {
  const { path, query } = toUriParts(document);
  const version = `${document.side} ${createHash('sha256').update(query).digest('hex').slice(0, 8)}`;
  const unique = `${posix.dirname(path)}/${version}/${posix.basename(path)}`;
  return Uri.from({ scheme: URI_SCHEME, path: unique, fragment: query });
}

export function fromDiffUri({ scheme, path, query, fragment }: Uri): DiffDocument | null {
  return scheme === URI_SCHEME ? fromUriParts({ path, query: query || fragment }) : null;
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

export function everyUriOf(document: DiffDocument): Uri[] {
  return [uriInForm(document, 'content'), uriInForm(document, 'summary'), toPictureUri(document)];
}

/** Null for any other address, such as a folder's that the breadcrumbs ask about. */
export function formOf(uri: Uri): Form | null {
  const document = fromDiffUri(uri);
  if (document === null) return null;
  const { path } = uri.query === '' ? toPictureUri(document) : toUriParts(document);
  if (uri.path === path) return 'content';
  return uri.path === path + SUMMARY_SUFFIX ? 'summary' : null;
}
