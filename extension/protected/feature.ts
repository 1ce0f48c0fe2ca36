import { commands, type CommentThread, type Disposable } from 'vscode';
import type { ProtectedDecision } from '../../shared/protocol/protected';
import type { Feature } from '../app';
import { openDiffsForLoneSides } from '../comments/lone-side';
import { registerCommand } from '../ui/command';
import { Annotations } from './annotations';
import { decideFile, fileAmong, type FileArgument } from './decide';

export const protectedFeature: Feature = (app) => {
  const annotations = (app.annotations = new Annotations(app));
  const onFile = (id: `lazy.${string}`, decision: ProtectedDecision | null): Disposable =>
    registerCommand(id, (...given: FileArgument[]) => decideFile(app, fileAmong(given), decision));
  // A command with an icon loses its title in a thread's header, so these are commands apart.
  const onAnnotation = (id: `lazy.${string}`, decision: ProtectedDecision | null): Disposable =>
    registerCommand(id, ({ uri }: CommentThread) => decideFile(app, uri, decision));
  return [
    annotations,
    openDiffsForLoneSides(annotations.board, ({ document: { project, task, file, pathBase64 } }) =>
      commands.executeCommand('lazy.openFileDiff', { ref: { project, task }, file, pathBase64 }),
    ),
    onFile('lazy.approveFile', 'approved'),
    onFile('lazy.rejectFile', 'rejected'),
    onFile('lazy.undoFileDecision', null),
    onAnnotation('lazy.protected.approve', 'approved'),
    onAnnotation('lazy.protected.reject', 'rejected'),
    onAnnotation('lazy.protected.undo', null),
  ];
};
