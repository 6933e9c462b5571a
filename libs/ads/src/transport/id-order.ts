/** For ids of digits. Platforms promise no order, and both paging and the stale check need one. */
export const compareIds = (left: string, right: string): number =>
  left.length - right.length || Number(left > right) - Number(left < right);

export const byId = (left: { id: string }, right: { id: string }): number =>
  compareIds(left.id, right.id);
