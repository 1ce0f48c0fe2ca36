import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import {
  confirmsSubmit,
  planText,
  requestNoun,
  submittedText,
  tierText,
  typedPrompt,
} from '../../shared/forge-wording';
import { oneLine, plainText } from '../../shared/plain-text';
import type { SubmitPlan } from '../../shared/protocol/submit';
import { useServices } from '../app/services';
import { useKept } from '../data/use-kept';
import { ActionDialog } from '../operations/action-dialog';
import { RemedyPanel } from '../operations/remedy-panel';
import { useTask, useTaskRead } from '../review/task-scope';
import type { DialogProps } from '../task/actions/actions';
import { Checkbox } from '../ui/checkbox';
import { Loaded } from '../ui/loaded';
import { TextField } from '../ui/text-field';

interface Consent {
  confirmed: boolean;
  typed: string;
}

export function SubmitDialog({ onClose }: DialogProps): JSX.Element {
  const { toast } = useServices();
  const { id, code: task } = useTask();
  const preview = useTaskRead('lazy/forge/submitPreview');
  const plan = preview.value?.plan ?? null;
  const form = useKept<{ title: string; draft: boolean }>(`submit:${id}`, {
    title: oneLine(plan?.title ?? ''),
    draft: false,
  });
  const [consent, setConsent] = useState<Consent>({ confirmed: false, typed: '' });
  const { title, draft } = form.fields;
  const answer = (changes: Partial<Consent>): void => setConsent({ ...consent, ...changes });

  return (
    <ActionDialog
      title={`Submit ${task}`}
      submit="Submit"
      whyNot={whyNot(plan, consent, task)}
      method="lazy/forge/submit"
      params={{
        task,
        title: title.trim() || undefined,
        draft,
        confirmed: consent.confirmed,
        typed: plan?.tier === 'typed' ? consent.typed.trim() : undefined,
      }}
      onDone={({ pullRequest, outcome, warnings }) => {
        form.clear();
        toast.set({ text: [submittedText(pullRequest, outcome), ...warnings].join(' ') });
      }}
      onClose={onClose}
    >
      <Loaded reading={preview}>
        {({ problem }) => problem && <RemedyPanel problem={problem} onFollowed={onClose} />}
      </Loaded>
      {plan && <p class="breaks">{planText(plan)}</p>}
      {plan?.warnings.map((warning) => (
        <p class="callout warn">{plainText(warning)}</p>
      ))}
      {plan && plan.tier !== 'none' && (
        <>
          <TextField form={form} name="title" label="Title" placeholder={oneLine(plan.title)} />
          <Checkbox checked={draft} onChange={(isDraft) => form.change({ draft: isDraft })}>
            Open it as a draft
          </Checkbox>
          <div class="callout stack tight">
            <p>{tierText(plan)}</p>
            {plan.tier === 'yes_no' ? (
              <Checkbox checked={consent.confirmed} onChange={(confirmed) => answer({ confirmed })}>
                Yes, open the {requestNoun(plan.forge)}
              </Checkbox>
            ) : (
              <TextField
                form={{ fields: consent, change: answer }}
                name="typed"
                label={typedPrompt(plan, task)}
              />
            )}
          </div>
        </>
      )}
    </ActionDialog>
  );
}

function whyNot(
  plan: SubmitPlan | null,
  { confirmed, typed }: Consent,
  code: string,
): string | null {
  if (plan === null) return 'It cannot be submitted yet.';
  if (plan.tier === 'none') return null;
  if (plan.tier === 'yes_no') return confirmed ? null : 'Tick the box to confirm.';
  return confirmsSubmit(typed, plan, code) ? null : `${typedPrompt(plan, code)}.`;
}
