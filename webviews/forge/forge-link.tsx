import type { ComponentChildren, JSX } from 'preact';
import type { ForgeOrigin } from '../../shared/forge';
import { originText, requestLabel, requestRemark, webUrl } from '../../shared/forge-wording';
import type { PullRequestView } from '../../shared/protocol/forge';

/** A link to an address that a forge gave, or only its words if that is not on the web. */
export function ForgeLink({
  url,
  look,
  children,
}: {
  url: string | null;
  look?: string;
  children: ComponentChildren;
}): JSX.Element {
  const href = webUrl(url);
  if (href === null) return <span class={look}>{children}</span>;
  return (
    <a class={look} href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

export function RequestBadge({ request }: { request: PullRequestView }): JSX.Element {
  const remark = requestRemark(request);
  return (
    <ForgeLink url={request.url} look={`badge ${remark?.tone ?? ''}`}>
      {requestLabel(request)}
      {remark && ` · ${remark.text}`}
    </ForgeLink>
  );
}

/** Marks a comment that was written on the forge. */
export function OriginBadge({ origin }: { origin: ForgeOrigin }): JSX.Element {
  return (
    <ForgeLink url={origin.url} look="badge accent">
      {originText(origin)}
    </ForgeLink>
  );
}
