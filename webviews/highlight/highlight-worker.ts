import { answerQuestions } from '../workers/answer-questions';
import { tokenize } from './tokenizer';

answerQuestions(tokenize);
