import { Refusal } from '#libs/kernel';

export const noReverse = (why: string): Refusal =>
  new Refusal(422, 'no_reverse', `This change cannot be taken back from here. ${why}`);
