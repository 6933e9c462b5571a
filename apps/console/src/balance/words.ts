import { defineWords, enCount, ruCount } from '../i18n/words';

// What the server writes before the colon in a ledger note. An operator's own note stays as it is.
const NOTES_RU: Record<string, string> = {
  'Starting credit': 'Стартовый баланс',
  'Top-up': 'Пополнение',
  Refund: 'Возврат',
  'Refund failed': 'Возврат не прошёл',
  Dispute: 'Платёж оспорен',
  'Dispute won': 'Спор выигран',
};

export const useWords = defineWords({
  en: {
    title: 'Balance',
    description:
      "Your agents' calls are paid from it. Ad spend is billed by each platform, not here.",
    available: 'Available',
    lastsFor: (days: number): string =>
      days > 365
        ? 'Over a year at the pace of the last 7 days'
        : days < 1
          ? 'Under a day at the pace of the last 7 days'
          : `About ${enCount(days, 'day', 'days')} at the pace of the last 7 days`,
    neverRefilled: 'Agents stop at zero',
    reserved: 'Reserved',
    reservedHint: 'Held for open calls and approvals',
    today: 'Fees today',
    calls: (count: number): string =>
      `${enCount(count, 'paid call', 'paid calls')} since 00:00 UTC`,
    negative: 'The balance is negative',
    negativeHint: 'A refund or dispute took back credit that was spent. Paid calls are refused.',
    empty: 'The balance has run out',
    emptyHint: 'Paid calls are refused until credit is added.',
    low: (level: string): string => `The balance is below ${level}.`,
    operator: 'This workspace runs on operator credit. Ask whoever runs this server to add more.',

    addCredit: 'Add credit',
    addCreditHint: 'You pay once, on the next page. Nothing is ever charged automatically.',
    sandbox: 'This is the demo: the payment is emulated, and no real money moves.',
    amount: (currency: string): string => `Amount, ${currency}`,
    outOfRange: (least: string, most: string): string => `Choose from ${least} to ${most}.`,
    wholeCents: 'Use whole cents.',
    toPayment: 'Continue to payment',
    outcomes: {
      paid: (amount: string): string => `${amount} was added to the balance.`,
      pending: (amount: string): string => `Waiting for Stripe to confirm ${amount}.`,
      processing: (amount: string): string =>
        `The bank is sending ${amount}, which can take days. It is added when it arrives.`,
      failed: (amount: string): string => `The payment of ${amount} failed. Nothing was added.`,
      expired: (amount: string): string => `The payment of ${amount} was not made in time.`,
    },
    cancelled: 'You left without paying. Nothing was charged.',

    usage: 'Usage',
    period: 'Period',
    days: (count: number): string => `${count} days`,
    total: (fees: string, calls: number): string =>
      `${fees} for ${enCount(calls, 'paid call', 'paid calls')}. Days are in UTC.`,
    noUsage: 'No paid calls in this period',
    noUsageHint: 'Fees appear here once an agent reads or changes something.',
    feesByDay: 'Fees by day',
    byTool: 'Fees by tool',
    byKey: 'Fees by key',
    day: 'Day',
    tool: 'Tool',
    key: 'Key',
    callsColumn: 'Calls',
    fees: 'Fees',

    history: 'History',
    credits: 'Credits and reversals',
    creditsTab: 'Credits',
    topUps: 'Top-ups',
    noCredits: 'No credit has been added yet',
    noTopUps: 'No top-ups yet',
    date: 'Date',
    details: 'Details',
    sum: 'Amount',
    status: 'Status',
    note: (text: string): string => text,
    statuses: {
      pending: 'Not paid yet',
      processing: 'Processing',
      paid: 'Paid',
      failed: 'Failed',
      expired: 'Expired',
    },
    refunded: (amount: string): string => `${amount} refunded`,
    disputed: (amount: string): string => `${amount} disputed`,

    statement: 'Monthly statement',
    clientStatementHint: 'A client’s statement has the fees of calls made for that client alone.',
    statementHint: 'Opening and closing balance, every credit, and fees by day, tool and key.',
    month: 'Month',
    download: 'Download CSV',

    lowLevel: 'Low-balance level',
    lowLevelHint: 'Below it, this page shows a warning and the log records one.',
    level: (currency: string): string => `Warn below, ${currency}`,
    saved: 'Saved',

    caps: 'Daily fee caps',
    capsHint: 'A key that reaches its cap makes no paid call until 00:00 UTC.',
    noKeys: 'There are no keys yet',
    spentToday: 'Today',
    cap: 'Cap',
    noCap: 'None',
    change: 'Change',
    changeCap: (name: string): string => `Change the cap of ${name}`,

    prices: 'Prices',
    pricesHint: 'A call that fails or is rejected costs nothing.',
    call: 'Call',
    price: 'Price',
    priceClasses: {
      free: 'The balance, accounts and approvals',
      read: 'Reading ad data',
      analysis: 'An analysis, report or dashboard',
      write: 'A change that was made',
      create: 'A new ad',
    },
    free: 'Free',
  },
  ru: {
    title: 'Баланс',
    description: 'С него оплачиваются вызовы агентов. За рекламу вы платите самим площадкам.',
    available: 'Доступно',
    lastsFor: (days) =>
      days > 365
        ? 'Больше года при расходе как за последние 7 дней'
        : days < 1
          ? 'Меньше суток при расходе как за последние 7 дней'
          : `Примерно на ${ruCount(days, 'день', 'дня', 'дней')} при расходе как за последние 7 дней`,
    neverRefilled: 'На нуле агенты остановятся',
    reserved: 'В резерве',
    reservedHint: 'Удержано за незавершённые вызовы и запросы',
    today: 'Списано сегодня',
    calls: (count) =>
      `${ruCount(count, 'платный вызов', 'платных вызова', 'платных вызовов')} с 00:00 UTC`,
    negative: 'Баланс отрицательный',
    negativeHint: 'Возврат или спор отозвал уже потраченные средства. Платные вызовы отклоняются.',
    empty: 'Средства закончились',
    emptyHint: 'Платные вызовы отклоняются до пополнения.',
    low: (level) => `На балансе меньше ${level}.`,
    operator:
      'Средства начисляет оператор. За пополнением обратитесь к тому, кто ведёт этот сервер.',

    addCredit: 'Пополнить',
    addCreditHint: 'Разовая оплата на следующей странице. Автоматических списаний нет.',
    sandbox: 'Это демо: платёж эмулируется, настоящие деньги не списываются.',
    amount: (currency) => `Сумма, ${currency}`,
    outOfRange: (least, most) => `Укажите от ${least} до ${most}.`,
    wholeCents: 'Укажите сумму с точностью до цента.',
    toPayment: 'Перейти к оплате',
    outcomes: {
      paid: (amount) => `Баланс пополнен на ${amount}.`,
      pending: (amount) => `Ждём, когда Stripe подтвердит платёж на ${amount}.`,
      processing: (amount) =>
        `Банк переводит ${amount}. Это может занять несколько дней; зачислим по поступлении.`,
      failed: (amount) => `Платёж на ${amount} не прошёл. Ничего не зачислено.`,
      expired: (amount) => `Время на оплату ${amount} истекло.`,
    },
    cancelled: 'Вы вернулись без оплаты. Ничего не списано.',

    usage: 'Расходы',
    period: 'Период',
    days: (count) => ruCount(count, 'день', 'дня', 'дней'),
    total: (fees, calls) =>
      `${fees} за ${ruCount(calls, 'платный вызов', 'платных вызова', 'платных вызовов')}. Дни по UTC.`,
    noUsage: 'За этот период платных вызовов нет',
    noUsageHint: 'Списания появятся, когда агент что-нибудь прочитает или изменит.',
    feesByDay: 'Списания по дням',
    byTool: 'Списания по инструментам',
    byKey: 'Списания по ключам',
    day: 'День',
    tool: 'Инструмент',
    key: 'Ключ',
    callsColumn: 'Вызовы',
    fees: 'Списано',

    history: 'История',
    credits: 'Зачисления и отмены',
    creditsTab: 'Зачисления',
    topUps: 'Платежи',
    noCredits: 'Зачислений пока нет',
    noTopUps: 'Платежей пока нет',
    date: 'Дата',
    details: 'Описание',
    sum: 'Сумма',
    status: 'Статус',
    note: (text) => (Object.hasOwn(NOTES_RU, text) ? String(NOTES_RU[text]) : text),
    statuses: {
      pending: 'Не оплачен',
      processing: 'В обработке',
      paid: 'Оплачен',
      failed: 'Не прошёл',
      expired: 'Истёк',
    },
    refunded: (amount) => `возврат ${amount}`,
    disputed: (amount) => `оспорено ${amount}`,

    statement: 'Выписка за месяц',
    clientStatementHint: 'В выписке клиента — плата за вызовы, сделанные только для него.',
    statementHint: 'Остатки, все зачисления и списания по дням, инструментам и ключам.',
    month: 'Месяц',
    download: 'Скачать CSV',

    lowLevel: 'Порог низкого баланса',
    lowLevelHint: 'Ниже него появится предупреждение здесь и в журнале.',
    level: (currency) => `Порог, ${currency}`,
    saved: 'Сохранено',

    caps: 'Дневные лимиты',
    capsHint: 'Ключ, исчерпавший лимит, не делает платных вызовов до 00:00 UTC.',
    noKeys: 'Ключей пока нет',
    spentToday: 'Сегодня',
    cap: 'Лимит',
    noCap: 'Нет',
    change: 'Изменить',
    changeCap: (name) => `Изменить лимит ключа «${name}»`,

    prices: 'Цены',
    pricesHint: 'Неудачный или отклонённый вызов бесплатен.',
    call: 'Вызов',
    price: 'Цена',
    priceClasses: {
      free: 'Баланс, кабинеты и запросы',
      read: 'Чтение рекламных данных',
      analysis: 'Анализ, отчёт или дашборд',
      write: 'Выполненное изменение',
      create: 'Новое объявление',
    },
    free: 'Бесплатно',
  },
});
