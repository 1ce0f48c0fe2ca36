/** Anthropic Messages, OpenAI Responses and Chat Completions. */
export const MODEL_APIS = ['messages', 'responses', 'chat'] as const;
export type ModelApi = (typeof MODEL_APIS)[number];

/** Where a profile's model requests go, in which API, and with which credential. */
export interface ModelRoute {
  api: ModelApi;
  endpoint: string;
  credential: string;
}

/** As much of that as a profile says itself. */
export type WrittenRoute = {
  [Key in keyof ModelRoute]?: ModelRoute[Key] | undefined;
} & { model?: string | undefined };
