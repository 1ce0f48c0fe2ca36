import { writeFiles } from '../../support/sandbox-folder';

export const THEMES = {
  dark: { name: 'Dark Modern', className: 'vs-dark' },
  light: { name: 'Light Modern', className: 'vs' },
  'high-contrast': { name: 'Default High Contrast', className: 'hc-black' },
};
export type Theme = keyof typeof THEMES;

/** A window that calls nobody, and shows nothing that the test did not ask for. */
const QUIET = {
  'workbench.colorTheme': THEMES.dark.name,
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.reduceMotion': 'on',
  'workbench.enableExperiments': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'chat.disableAIFeatures': true,
  'editor.cursorBlinking': 'solid',
  'editor.minimap.enabled': false,
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  // As on a desktop. In a browser the default saves for the extension, and hides its faults.
  'files.autoSave': 'off',
  'git.openRepositoryInParentFolders': 'never',
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'remote.autoForwardPorts': false,
  // With any other source the extension host keeps reading all of /proc, forwarding or not.
  'remote.autoForwardPortsSource': 'output',
  'telemetry.telemetryLevel': 'off',
  'terminal.integrated.gpuAcceleration': 'off',
  'typescript.disableAutomaticTypeAcquisition': true,
  'update.mode': 'none',
};

/** Turns off what VS Code works out for each editor or file, and lazy neither uses nor feeds. */
export const BARE = {
  'breadcrumbs.enabled': false,
  'diffEditor.renderGutterMenu': false,
  'diffEditor.renderOverviewRuler': false,
  'editor.colorDecorators': false,
  'editor.experimental.asyncTokenization': false,
  'editor.inlayHints.enabled': 'off',
  'editor.inlineSuggest.enabled': false,
  'editor.occurrencesHighlight': 'off',
  'editor.stickyScroll.enabled': false,
  'files.watcherExclude': { '**/.git/**': true },
  'git.autorefresh': false,
  'git.decorations.enabled': false,
  'scm.diffDecorations': 'none',
  'window.commandCenter': false,
  'workbench.editor.languageDetection': false,
  'workbench.layoutControl.enabled': false,
  'workbench.localHistory.enabled': false,
};

export function writeSettings(userData: string, settings: Record<string, unknown> = {}) {
  writeFiles(userData, { 'User/settings.json': JSON.stringify({ ...QUIET, ...settings }) });
  writeLiveSettings(userData, {});
}

/** code-server watches the machine's settings, which win over the user's, but not the user's. */
export function writeLiveSettings(userData: string, settings: Record<string, unknown>) {
  writeFiles(userData, { 'Machine/settings.json': JSON.stringify(settings) });
}
