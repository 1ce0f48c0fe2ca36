/** What each class of highlight.css colours, by TextMate scope. The first is plain text. */
export const SCOPES = {
  plain: 'keyword.operator, meta.template.expression, meta.embedded, storage.modifier.import',
  comment: 'comment, punctuation.definition.comment, markup.quote',
  keyword:
    'keyword, storage, keyword.operator.new, keyword.operator.expression, keyword.operator.word, keyword.operator.logical.python, markup.deleted',
  string: 'string, markup.inline.raw, markup.underline.link',
  constant:
    'constant, support.constant, variable.language, keyword.other.unit, support.type.property-name, entity.other.attribute-name, markup.heading, entity.name.section',
  function: 'entity.name.function, support.function, meta.function-call.generic',
  type: 'entity.name.type, entity.name.class, entity.other.inherited-class, support.type, support.class',
  tag: 'entity.name.tag, markup.inserted',
} as const;

export type Colour = keyof typeof SCOPES;

/** A line's stretches, each with the offset at which it ends. */
export type LineColours = [end: number, colour: Colour][];

/** A line of a text, or of either side of a diff. */
export interface SourceLine {
  text: string;
  kind?: 'context' | 'added' | 'removed';
  /** Lines before it are missing, so what was open above says nothing about it. */
  isAfterGap?: boolean;
}
