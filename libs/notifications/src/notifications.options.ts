export abstract class NotificationsOptions {
  abstract readonly publicUrl: string;
  /** The validated `notificationSettings`. */
  abstract readonly settings: Readonly<Record<string, unknown>>;
  /** Only workers deliver and poll. */
  abstract readonly isWorker: boolean;
}
