/**
 * Resolves on Ctrl-C or SIGTERM. Later signals are ignored, since npm passes on the one that the
 * terminal has already sent, and a write in flight must get its outcome recorded.
 */
export const stopSignal = (): Promise<void> =>
  new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => resolve());
  });
