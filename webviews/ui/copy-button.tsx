import { Check, Copy } from 'lucide';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { useServices } from '../app/services';
import { Button } from './button';

const SHOWN_MS = 1500;

export function CopyButton({
  text,
  label = 'Copy',
}: {
  text: string;
  label?: string;
}): JSX.Element {
  const { platform, toast } = useServices();
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    if (!isCopied) return undefined;
    const timer = setTimeout(() => setCopied(false), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [isCopied]);

  async function copy(): Promise<void> {
    try {
      await platform.copy(text);
      setCopied(true);
    } catch {
      toast.set({
        text: 'The browser keeps this page from the clipboard. Select the text to copy it.',
      });
    }
  }
  return (
    <Button
      look="quiet small"
      icon={isCopied ? Check : Copy}
      label={isCopied ? 'Copied' : label}
      onClick={copy}
    />
  );
}
