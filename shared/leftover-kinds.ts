export const LEFTOVER_KINDS = ['worktrees', 'images', 'containers'] as const;
export type LeftoverKind = (typeof LEFTOVER_KINDS)[number];

export const LEFTOVER_MEANINGS: Record<LeftoverKind, string> = {
  worktrees: 'worktree folders that no task is using',
  images: "lazy's older images that neither this project nor a container uses",
  containers: "this project's containers that no task is using",
};
