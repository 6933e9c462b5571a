import type { Aggregate } from '#libs/event-store';
import type { Slice, TenantState } from '#libs/kernel';

/** A tenant's state is its slices side by side, each under its own name. */
export function tenantAggregate(slices: readonly Slice[]): Aggregate<TenantState> {
  const reacting = slices.filter((slice) => slice.react !== undefined);
  return {
    version: slices.map(({ name, version }) => `${name}@${version}`).join(),
    initialState: Object.fromEntries(slices.map((slice) => [slice.name, slice.initialState])),
    evolve(state, event) {
      const next = { ...state };
      for (const slice of slices) {
        const before = state[slice.name];
        const after = slice.evolve(before, event);
        if (after !== before) next[slice.name] = after;
      }
      return next;
    },
    react: (state, event) => reacting.flatMap((slice) => slice.react?.(state, event) ?? []),
  };
}
