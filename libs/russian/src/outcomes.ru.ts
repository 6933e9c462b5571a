/** By an approval's `result.code`. `{english}` keeps the server's text, which holds the particulars. */
export const OUTCOMES: Record<string, string> = {
  applied: 'Площадка подтвердила изменение.',
  verified: 'Ответ потерялся, но площадка показывает новое значение.',
  partly_applied: 'Применилась только часть. {english}',
  not_applied: 'Площадка не приняла изменение. {english}',
  live_state_changed: 'Значения на площадке изменились с тех пор, как запрос был показан.',
  until_passed: 'Время возврата уже прошло.',
  frozen_first: 'Изменения заморозили до отправки, поэтому решение передано человеку.',
  revert_overtaken:
    'Раньше началось или закончилось другое изменение того же объекта, поэтому человека спросят заново.',
  change_kept: 'Человек решил оставить изменение.',
  revert_edited: 'Человек изменил возврат, поэтому прежние значения вернулись не полностью.',
  taken_back: 'Изменение уже отменено другим способом.',
  no_longer_running: 'Кампания уже не работает, останавливать её не нужно.',
  episode_over: 'То, что заметил ночной дозор, уже прошло.',
  plan_done: 'Все пункты плана выполнены.',
  key_out_of_reach: 'Ключу, с которым пришёл запрос, это изменение больше недоступно.',
  key_revoked: 'Ключ, с которым пришёл запрос, отозван.',
  key_expired: 'Срок ключа истёк до отправки, а человек запрос не одобрял.',
  allowance_withdrawn: 'Запрос больше не подходит под автоодобрение.',
  approver_removed: 'У того, кто одобрил запрос, больше нет на это прав.',
  delegation_revoked: 'Токен решений или привязку чата, через которые одобрили запрос, отозвали.',
  second_approver_needed: 'Запрос одобрил один человек, а правила теперь требуют двоих.',
  run_ended: 'Запуск, из которого пришёл запрос, завершён.',
  cancelled_by_agent: 'Агент отозвал запрос.',
  account_disconnected: 'Рекламный кабинет отключили.',
  tool_withdrawn: 'Администратор заблокировал или удалил инструмент.',
  definition_changed: 'Описание инструмента изменилось после запроса.',
  not_whitelisted: 'Этому инструменту больше не разрешено вносить изменения.',
};

/** Fixed sentences that come with no code, or share one. */
export const PHRASES: Record<string, string> = {
  'The service was restored from a backup in which this was still open, so it may have been sent since. Look on the platform, and settle it.':
    'Сервис восстановлен из резервной копии, в которой запрос ещё не был завершён, поэтому изменение могло уйти позже. Проверьте кабинет и укажите исход.',
  'Nobody decided in time.': 'Никто не принял решение вовремя.',
  'It could not be sent in time.': 'Не удалось отправить вовремя.',
  'The time to send it had passed.': 'Время на отправку вышло.',
  'The plan stopped, and no later item was run.':
    'План остановлен, следующие пункты не выполнялись.',
  "An item's outcome was unknown for a time.":
    'Исход одного из пунктов какое-то время был неизвестен.',
  'What the approver saw has changed since.':
    'Значения на площадке изменились с тех пор, как запрос был показан.',
  'No reply came.': 'Ответ не пришёл.',
  'No reply was recorded.': 'Ответ не был записан.',
  'A person looked, and settled it as succeeded.': 'Человек проверил: изменение применилось.',
  'A person looked, and settled it as failed.': 'Человек проверил: изменение не применилось.',
};
