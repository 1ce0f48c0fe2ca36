import type { JSX } from 'preact';
import { CopyButton } from '../ui/copy-button';

export function CodeBlock({ code, language }: { code: string; language: string }): JSX.Element {
  return (
    <div class="code-block" data-language={language}>
      <pre tabIndex={0}>
        <code>{code}</code>
      </pre>
      <CopyButton text={code} />
    </div>
  );
}
