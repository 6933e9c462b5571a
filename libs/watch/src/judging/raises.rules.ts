// Beyond this, a raise that nobody approved here may be a slip of the finger, or a stolen login.
const MOST_UNAPPROVED_RAISE = 3;

/** A budget became `ratio` times what it was, at some time on `day`. */
export interface Move {
  readonly day: number;
  readonly ratio: number;
}

export interface Moves {
  /** By a person, here. */
  readonly approved: readonly Move[];
  /** Between one look at the platform and the next, whoever made them. */
  readonly seen: readonly Move[];
}

export const NO_MOVES: Moves = { approved: [], seen: [] };

/** `budgets` are in date order, each from the start of its day, and the last is the live one. */
export const movesBetween = (budgets: readonly { day: number; micros: number }[]): Move[] =>
  budgets.flatMap(({ micros }, at) => {
    const before = budgets[at - 1];
    return before?.micros ? [{ day: before.day, ratio: micros / before.micros }] : [];
  });

/** How many times more an earlier day would have cost under the judged day's highest budget. */
export function raiseSince({ approved, seen }: Moves, earlierDay: number, day: number): number {
  const overall = (moves: readonly Move[]): number =>
    moves
      .filter((move) => move.day >= earlierDay && (move.day < day || move.ratio > 1))
      .reduce((product, { ratio }) => product * ratio, 1);
  return Math.max(1, overall(approved), Math.min(MOST_UNAPPROVED_RAISE, overall(seen)));
}
