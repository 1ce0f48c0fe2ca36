import type { JSX } from 'preact';
import { usePreference } from '../data/use-preference';
import { Segments } from '../ui/segments';
import { useMedia } from '../ui/use-media';

const ROOM_TO_SPLIT = '(min-width: 900px)';

interface ViewModes {
  layout: 'unified' | 'split';
  wrap: 'scroll' | 'wrap';
  files: 'presented' | 'source';
}

/** One setting for every diff, which this machine remembers. */
export function useViewModes(): ViewModes & {
  canSplit: boolean;
  choose: { [Mode in keyof ViewModes]: (choice: ViewModes[Mode]) => void };
} {
  const [layout, setLayout] = usePreference('lazy:difflayout', ['unified', 'split']);
  const [wrap, setWrap] = usePreference('lazy:diffwrap', ['scroll', 'wrap']);
  const [files, setFiles] = usePreference('lazy:diffpresented', ['presented', 'source']);
  const canSplit = useMedia(ROOM_TO_SPLIT);
  const choose = { layout: setLayout, wrap: setWrap, files: setFiles };
  return { layout: canSplit ? layout : 'unified', wrap, files, canSplit, choose };
}

export function ViewModeButtons({ hasDocuments }: { hasDocuments: boolean }): JSX.Element {
  const { layout, wrap, files, canSplit, choose } = useViewModes();
  return (
    <>
      <Segments
        label="Layout"
        choices={{ unified: 'Unified', split: 'Split' }}
        value={layout}
        shortcut="s"
        whyNot={canSplit ? null : 'The window is too narrow for two sides.'}
        onChange={choose.layout}
      />
      <Segments
        label="Long lines"
        choices={{ scroll: 'Scroll', wrap: 'Wrap' }}
        value={wrap}
        shortcut="w"
        onChange={choose.wrap}
      />
      {hasDocuments && (
        <Segments
          label="Files"
          choices={{ presented: 'Presented', source: 'Source' }}
          value={files}
          shortcut="f"
          onChange={choose.files}
        />
      )}
    </>
  );
}
