import { type ComponentChildren, createContext, Fragment, type JSX } from 'preact';
import { useContext, useMemo } from 'preact/hooks';
import { commandsIn, copiedText } from '../../shared/block-commands';
import { Diagram } from '../diagram/diagram';
import { CodeText } from '../highlight/code-text';
import { languageNamed } from '../highlight/languages';
import { revealHidden } from '../highlight/stretches';
import { useColours } from '../highlight/use-colours';
import { CopyButton } from '../ui/copy-button';

/** Opens the comment box of the block around, where blocks take comments. */
export const CommentOnBlock = createContext<(() => void) | null>(null);

/** More buttons for the block that begins at a line, and of which Copy gives `text`. */
export const BlockActions = createContext<
  ((line: number, text: string) => ComponentChildren) | null
>(null);

interface Props {
  code: string;
  language: string;
  /** Where it begins in its Markdown, from 0. */
  line?: number;
}

export function CodeBlock({ code, language, line }: Props): JSX.Element {
  const onComment = useContext(CommentOnBlock);
  const source = <Source code={code} language={language} line={line} />;
  if (language.toLowerCase() !== 'mermaid') return source;
  return (
    <Diagram source={code} onComment={onComment}>
      {source}
    </Diagram>
  );
}

function Source({ code, language, line }: Props): JSX.Element {
  const actionsOf = useContext(BlockActions);
  const copied = copiedText(code, language);
  const commands = commandsIn(code, language);
  const lines = useMemo(() => code.split('\n').map((text) => ({ text })), [code]);
  const colours = useColours(languageNamed(language), lines);
  return (
    <div class="code-block">
      <pre tabIndex={0}>
        <code>
          {lines.map(({ text }, index) => (
            <Fragment key={index}>
              {index > 0 && '\n'}
              <CodeText text={text} colours={colours?.[index]} />
              {commands.length > 1 && text.startsWith('$ ') && (
                <CopyButton
                  text={commandsIn(code.split('\n').slice(index).join('\n'), language)[0] ?? ''}
                  label="Copy this command"
                />
              )}
            </Fragment>
          ))}
        </code>
      </pre>
      <div class="code-actions" data-language={revealHidden(language) || undefined}>
        {line !== undefined && actionsOf?.(line, copied)}
        <CopyButton text={copied} />
      </div>
    </div>
  );
}
