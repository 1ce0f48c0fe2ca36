import { createContext, Fragment, type JSX } from 'preact';
import { useContext, useMemo } from 'preact/hooks';
import { Diagram } from '../diagram/diagram';
import { CodeText } from '../highlight/code-text';
import { languageNamed } from '../highlight/languages';
import { useColours } from '../highlight/use-colours';
import { CopyButton } from '../ui/copy-button';

/** Opens the comment box of the block around, where blocks take comments. */
export const CommentOnBlock = createContext<(() => void) | null>(null);

interface Props {
  code: string;
  language: string;
}

export function CodeBlock({ code, language }: Props): JSX.Element {
  const onComment = useContext(CommentOnBlock);
  const source = <Source code={code} language={language} />;
  if (language.toLowerCase() !== 'mermaid') return source;
  return (
    <Diagram source={code} onComment={onComment}>
      {source}
    </Diagram>
  );
}

function Source({ code, language }: Props): JSX.Element {
  const commands = commandsIn(code, language);
  const lines = useMemo(() => code.split('\n').map((text) => ({ text })), [code]);
  const colours = useColours(languageNamed(language), lines);
  return (
    <div class="code-block" data-language={language}>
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
      <CopyButton text={commands.length > 0 ? commands.join('\n') : code} />
    </div>
  );
}

/** What follows each `$ ` of a terminal's transcript, which is all that can be pasted. */
function commandsIn(code: string, language: string): string[] {
  if (
    !['', 'console', 'shell-session'].includes(language) &&
    languageNamed(language) !== 'shellscript'
  )
    return [];
  return code.match(/(?<=^\$ )(?:.*\\\n)*.*/gm) ?? [];
}
