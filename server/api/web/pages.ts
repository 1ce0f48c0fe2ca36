import { createHash } from 'node:crypto';
import { SIGN_IN_PATH } from '../../../shared/dashboard-address';
import type { ServiceHost } from '../../../shared/service';
import { TICKET_MS } from '../../setup/sign-ins';
import { policy } from './headers';
import noticeStyle from './notice.css?raw';

const ICON = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 256 256"><rect width="256" height="256" rx="56" fill="#4338ca"/><g fill="none" stroke-linecap="round" stroke-linejoin="round"><path d="M54 116h80l-80 88h80" stroke="#fff" stroke-width="24"/><path d="M152 54h52l-52 58h52" stroke="#c7d2fe" stroke-width="18"/></g></svg>',
)}`;

/**
 * A browser withholds a SameSite=Strict cookie from a visit that began on another site, redirects
 * included. This page is on our site, so it can ask again. It also does so when its tab is
 * returned to, since the person may have signed in meanwhile.
 */
export const RESUME_SCRIPT = `
async function resume() {
  if (!(await fetch('/api/session')).ok) return;
  const here = encodeURIComponent(location.pathname + location.search);
  location.replace('${SIGN_IN_PATH}?to=' + here + location.hash);
}
document.querySelector('a.button')?.addEventListener('click', ({ target }) => {
  target.search += encodeURIComponent(location.hash);
}, { once: true });
addEventListener('focus', resume);
resume();
`;

export const NOTICE_POLICY = noticePolicy(RESUME_SCRIPT);

/** For a page made by `notice` whose one script is this. */
export function noticePolicy(script: string): string {
  return policy(
    `style-src '${digestOf(noticeStyle)}'`,
    `script-src '${digestOf(script)}'`,
    'img-src data:',
    "connect-src 'self'",
  );
}

/** It names its member, so that the page never touches what this browser keeps for another. */
export function appPage(member: string | null): string {
  const owner = member === null ? '' : ` data-member="${escaped(member)}"`;
  return page(
    'lazy',
    '<link rel="stylesheet" href="/assets/app.css">\n<script type="module" src="/assets/app.js"></script>',
    `<div id="app"${owner}></div>\n<noscript>The dashboard needs JavaScript.</noscript>`,
  );
}

export const SIGN_IN_PAGE = signInPage('Sign in to lazy', 'Run this in your project:');

export const SPENT_LINK_PAGE = signInPage(
  'This link no longer works',
  `A sign-in link works once, within ${TICKET_MS / 60_000} minutes. For a new one, run this in your project:`,
);

export function wrongHostPage(origin: string): string {
  const address = escaped(origin);
  return notice(
    'The dashboard has another address',
    `<p>It answers only at <a href="${address}/">${address}</a>.</p>`,
  );
}

/** It holds only what the request itself named, and the dashboard's address. */
export function deadServicePage({ service, task }: ServiceHost, dashboard: string): string {
  const tab = escaped(`${dashboard}/tasks/${task}/services`);
  return notice(
    `${escaped(service)} is not answering`,
    `<p>Its server or its container may not be running. <a href="${tab}">The Services tab of ${escaped(task)}</a> says which, and can start them. This command says it too:</p>
<pre>lazy url ${escaped(task)} ${escaped(service)}</pre>
<p>Reload this page once the server listens.</p>`,
  );
}

export function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

function signInPage(heading: string, lead: string): string {
  return notice(
    heading,
    `<p>${lead}</p>
<pre>lazy dashboard</pre>
<p>It opens a link that signs this browser in. In VS Code, run “lazy: Open in Browser”.</p>
<script>${RESUME_SCRIPT}</script>`,
  );
}

export function notice(heading: string, content: string, head = ''): string {
  const logo = `<img src="${ICON}" alt="" width="40" height="40">`;
  const body = `<main>\n${logo}\n<h1>${heading}</h1>\n${content}\n</main>`;
  return page(heading, `<style>${noticeStyle}</style>${head}`, body);
}

function page(title: string, head: string, body: string): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${title}</title>
<link rel="icon" href="${ICON}">
${head}
</head>
<body>
${body}
</body>
</html>
`;
}

function digestOf(text: string): string {
  return `sha256-${createHash('sha256').update(text).digest('base64')}`;
}
