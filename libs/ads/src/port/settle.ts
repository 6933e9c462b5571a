import { type Refusal, RefusalError } from '#libs/kernel';

/** Turns a thrown refusal back into a value. Any other error is a fault, and passes through. */
export async function settle<Value>(work: Promise<Value>): Promise<Value | Refusal> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof RefusalError) return error.refusal;
    throw error;
  }
}
