import mermaid from 'mermaid';
import { answerQuestions } from '../workers/answer-questions';

export interface DiagramRequest {
  source: string;
  isDark: boolean;
}

export interface Drawing {
  svg: string;
  width: number;
  height: number;
}

answerQuestions(async ({ source, isDark }: DiagramRequest): Promise<Drawing> => {
  mermaid.initialize({ securityLevel: 'strict', theme: isDark ? 'dark' : 'default' });
  const { svg, width, height } = await mermaid.render('diagram', source);
  return { svg, width, height };
});
