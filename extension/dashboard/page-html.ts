import type { PanelState } from '../../shared/webview-messages';

export interface PageSource {
  /** The webview's name for where its files come from, as a policy writes it. */
  cspSource: string;
  /** The address of the built UI's folder. */
  assets: string;
}

export function pageHtml({ cspSource, assets }: PageSource, state: PanelState): string {
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    `script-src ${cspSource}`,
    `style-src ${cspSource}`,
    `font-src ${cspSource}`,
    'img-src blob: data:',
    // A webview's files are of another origin, so a worker's script is fetched and run as a blob.
    'worker-src blob:',
    `connect-src ${cspSource}`,
  ].join('; ');
  return `<!doctype html>
<html lang="en" class="in-editor">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${quoted(policy)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>lazy</title>
<link rel="stylesheet" href="${quoted(assets)}/app.css">
<script type="module" src="${quoted(assets)}/app.js"></script>
</head>
<body>
<div id="app" data-state="${quoted(JSON.stringify(state))}"></div>
</body>
</html>`;
}

function quoted(text: string): string {
  return text.replace(/[&"<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}
