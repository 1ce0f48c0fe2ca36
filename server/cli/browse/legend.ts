/** The keys of a walk, for `?` and for `--help`. */
export const LEGEND = `On any card:
  n, j, Space  next          s  split     v  file viewed, or step verified
  p, k         previous      c  comment   ?  these keys
  q            finish        i  ask
On a protected file:
  a  approve   r  reject
On a raised item:
  r  respond   d  dismiss    a  acknowledge   1-9  choose that option`;
