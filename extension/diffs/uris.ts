import { Uri } from 'vscode';
import {
  type DiffDocument,
  fromUriParts,
  toUriParts,
  URI_SCHEME,
} from '../../shared/diff-document';

export function toDiffUri(document: DiffDocument): Uri {
  return Uri.from({ scheme: URI_SCHEME, ...toUriParts(document) });
}

export function fromDiffUri(uri: Uri): DiffDocument | null {
  return uri.scheme === URI_SCHEME ? fromUriParts(uri) : null;
}
