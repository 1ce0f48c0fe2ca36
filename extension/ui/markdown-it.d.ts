declare module 'markdown-it' {
  export default class MarkdownIt {
    constructor(options: { html: boolean; breaks: boolean });
    validateLink: (url: string) => boolean;
    disable(rules: string[]): this;
    render(source: string): string;
  }
}
