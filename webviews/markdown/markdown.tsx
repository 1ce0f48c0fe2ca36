import './markdown.css';
import { Image } from 'lucide';
import {
  type ComponentChild,
  type ComponentChildren,
  type ComponentType,
  Fragment,
  h,
  type JSX,
} from 'preact';
import { useContext, useMemo } from 'preact/hooks';
import { codeOf } from '../../shared/block-commands';
import { revealHidden } from '../highlight/stretches';
import { Icon } from '../ui/icon';
import { CodeBlock } from './code-block';
import { linked, LinkedNames, NO_NAMES, withLinks } from './linked-names';
import { type MarkdownNode, parseShown, safeHref, slugOf, textOf } from './markdown-tree';
import type { HrefOf } from './name-lookup';

/** A paragraph (a list item's too), heading, code block or table. */
export interface MarkdownBlock {
  text: string;
  /** Its first and last line in the source, from 1. */
  line: number;
  endLine: number;
}

export interface BlockProps {
  block: MarkdownBlock;
  children: ComponentChildren;
}

export interface MarkdownProps {
  text: string;
  /** Wraps each block. It has to be the same component from one render to the next. */
  Block?: ComponentType<BlockProps>;
  /** Gives each heading an address of its own. */
  linkHeadings?: boolean;
}

type Setting = Omit<MarkdownProps, 'text'> & { hrefOf: HrefOf };

export const BLOCKS = ['paragraph_open', 'heading_open', 'fence', 'code_block', 'table_open'];

/** Untrusted Markdown. It becomes elements without passing through HTML, and loads nothing. */
export function Markdown({ text, ...rest }: MarkdownProps): JSX.Element {
  const tree = useMemo(() => parseShown(text), [text]);
  return <MarkdownTree tree={tree} {...rest} />;
}

/** The same, for all or part of a text that has been parsed. */
export function MarkdownTree({
  tree,
  Block,
  linkHeadings,
}: Omit<MarkdownProps, 'text'> & { tree: readonly MarkdownNode[] }): JSX.Element {
  const hrefOf = useContext(LinkedNames);
  const content = useMemo(
    () => render(tree, { Block, linkHeadings, hrefOf }),
    [tree, Block, linkHeadings, hrefOf],
  );
  return <div class="markdown">{content}</div>;
}

export function HeadingLink({ id }: { id: string }): JSX.Element {
  return (
    <a class="heading-link" href={`#${encodeURIComponent(id)}`} aria-label="Link to this heading">
      #
    </a>
  );
}

function render(nodes: readonly MarkdownNode[], setting: Setting): ComponentChild[] {
  const { Block } = setting;
  return nodes.map((node) => {
    const element = elementOf(node, setting);
    const { type, map } = node.token;
    if (Block === undefined || map === null || !BLOCKS.includes(type)) return element;
    const block = { text: textOf(node).trim(), line: map[0] + 1, endLine: map[1] };
    return <Block block={block}>{element}</Block>;
  });
}

function elementOf(node: MarkdownNode, setting: Setting): ComponentChild {
  const { token } = node;
  const inside = (changes: Partial<Setting> = {}): ComponentChild[] =>
    render(node.children, { ...setting, ...changes });
  switch (token.type) {
    case 'text':
      // Only now, since an entity may have stood for such a character.
      return withLinks(revealHidden(token.content), setting.hrefOf);
    case 'code_inline':
      return linked(<code>{revealHidden(token.content)}</code>, setting.hrefOf(token.content));
    case 'softbreak':
      return '\n';
    case 'inline':
      return h(Fragment, null, inside());
    case 'fence':
    case 'code_block':
      return <CodeBlock {...codeOf(token)} />;
    case 'image':
      return (
        <span class="muted" title={`Not loaded: ${token.attrGet('src') ?? ''}`}>
          <Icon of={Image} /> {revealHidden(token.content) || 'image'}
        </span>
      );
    case 'link_open': {
      const href = safeHref(token.attrGet('href') ?? '');
      if (href === null)
        return (
          <span class="unlinked" title={token.attrGet('href') ?? ''}>
            {inside()}
          </span>
        );
      const away = /^[#/]/.test(href)
        ? {}
        : { target: '_blank', rel: 'noopener noreferrer', title: href };
      return (
        <a href={href} {...away}>
          {inside({ hrefOf: NO_NAMES })}
        </a>
      );
    }
    case 'heading_open': {
      const id = setting.linkHeadings ? slugOf(textOf(node)) : '';
      // The page has its own first two levels.
      const tag = `h${Math.min(Number(token.tag[1]) + 2, 6)}`;
      return h(tag, { id: id || undefined }, inside(), id !== '' && <HeadingLink id={id} />);
    }
    case 'ordered_list_open':
      return <ol start={Number(token.attrGet('start') ?? 1)}>{inside()}</ol>;
    case 'table_open':
      return (
        <div class="markdown-table" tabIndex={0}>
          <table>{inside()}</table>
        </div>
      );
    case 'tr_open':
      return <tr class={token.attrGet('class') ?? undefined}>{inside()}</tr>;
    case 'th_open':
    case 'td_open':
      return h(
        token.tag,
        { class: token.attrGet('style')?.replace('text-align:', 'align-') },
        inside(),
      );
    default:
      return token.tag === '' ? token.content : h(token.tag, null, ...inside());
  }
}
