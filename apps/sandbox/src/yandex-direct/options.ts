/** Stricter limits than the defaults. Each counts for one advertiser. */
export interface YandexDirectOptions {
  readonly dailyPoints?: number;
  /** Yandex documents 20, and has been seen to allow 1. */
  readonly reportsPerTenSeconds?: number;
  /** With it, every report waits in the queue for this long. */
  readonly reportBuildMs?: number;
}
