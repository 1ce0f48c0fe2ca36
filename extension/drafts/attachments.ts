import { basename } from 'node:path';
import {
  type DataTransfer,
  Disposable,
  DocumentDropEdit,
  DocumentDropOrPasteEditKind,
  DocumentPasteEdit,
  languages,
  type Uri,
} from 'vscode';
import { parseUriList, readLocalFile } from '../ui/local-files';
import { showRefusal } from '../ui/refusal';
import { DRAFT_SCHEME, draftIdOf } from './draft-uri';
import type { Drafts } from './drafts';

const KIND = DocumentDropOrPasteEditKind.Empty.append('lazy', 'attachment');

/** A file or an image that is pasted or dropped into a draft is attached, and named in the text. */
export function registerPasteAndDrop(drafts: Drafts): Disposable {
  const selector = { scheme: DRAFT_SCHEME };
  return Disposable.from(
    languages.registerDocumentPasteEditProvider(
      selector,
      {
        async provideDocumentPasteEdits({ uri }, _ranges, transfer) {
          const text = await attachTransfer(drafts, uri, transfer);
          return text === '' ? [] : [new DocumentPasteEdit(text, 'Attach for the Agent', KIND)];
        },
      },
      { providedPasteEditKinds: [KIND], pasteMimeTypes: ['files', 'image/*'] },
    ),
    languages.registerDocumentDropEditProvider(selector, {
      async provideDocumentDropEdits({ uri }, _position, transfer) {
        const text = await attachTransfer(drafts, uri, transfer);
        return text === '' ? undefined : new DocumentDropEdit(text);
      },
    }),
  );
}

/** Gives the names under which they were kept. */
export async function attachFiles(
  drafts: Drafts,
  id: string,
  files: readonly Uri[],
): Promise<string[]> {
  const names: string[] = [];
  for (const file of files) {
    names.push(drafts.store.attach(id, basename(file.path), await readLocalFile(file)));
    drafts.announce(id);
  }
  return names;
}

async function attachTransfer(drafts: Drafts, uri: Uri, transfer: DataTransfer): Promise<string> {
  const draft = drafts.store.get(draftIdOf(uri) ?? '');
  if (draft === null || !drafts.kindOf(draft)?.takesAttachments) return '';
  const names: string[] = [];
  try {
    for (const file of [...transfer].flatMap(([, item]) => item.asFile() ?? [])) {
      names.push(drafts.store.attach(draft.id, file.name, await file.data()));
    }
    if (names.length === 0) {
      const list = (await transfer.get('text/uri-list')?.asString()) ?? '';
      names.push(...(await attachFiles(drafts, draft.id, parseUriList(list))));
    }
  } catch (error) {
    void showRefusal(null, error);
  }
  drafts.announce(draft.id);
  return names.map((name) => `\`${name}\``).join(' ');
}
