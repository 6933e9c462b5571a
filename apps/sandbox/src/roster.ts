/** A business with one plain ad account, which gives an agency's sandbox its size. */
export interface Business {
  readonly name: string;
  readonly slug: string;
  /** Each has a campaign. */
  readonly products: readonly string[];
}

/** A user named so reaches the businesses below, and none of the platform's usual accounts. */
export const hasRoster = (user: string): boolean => user.startsWith('roster-');

const business = (name: string, slug: string, ...products: string[]): Business => ({
  name,
  slug,
  products,
});

export const WESTERN_BUSINESSES = [
  business('Alder Bikes', 'alder-bikes', 'Gravel Bikes', 'Bike Helmets', 'Bike Repair'),
  business('Brightwater Dental', 'brightwater', 'Teeth Whitening', 'Clear Aligners'),
  business('Copperleaf Kitchens', 'copperleaf', 'Copper Pans', 'Chef Knives', 'Cutting Boards'),
  business('Dunmore Outdoor', 'dunmore', 'Hiking Boots', 'Tents', 'Rain Jackets'),
  business('Elmstead Books', 'elmstead', 'Signed Books', 'Book Boxes'),
  business('Fernhill Pets', 'fernhill', 'Dog Beds', 'Cat Trees', 'Puppy Food'),
  business('Greyloft Lighting', 'greyloft', 'Floor Lamps', 'Pendant Lights'),
];

/** Each advertises on both Yandex Direct and VK Ads. */
export const RUSSIAN_BUSINESSES = [
  business('Автосервис «Поршень»', 'porshen', 'Зимние шины', 'Моторное масло'),
  business('Пекарня «Колосок»', 'kolosok', 'Торт на заказ', 'Пироги', 'Капкейки'),
  business('Оптика «Фокус»', 'fokus', 'Очки для зрения', 'Контактные линзы'),
  business('Питомник «Сосенка»', 'sosenka', 'Саженцы яблони', 'Туя', 'Газон'),
  business('Окна «Светлица»', 'svetlitsa', 'Пластиковые окна', 'Жалюзи'),
  business('Спорттовары «Лыжня»', 'lyzhnya', 'Беговые лыжи', 'Коньки', 'Термобельё'),
  business('Игрушки «Юла»', 'yula', 'Конструктор', 'Настольные игры'),
  business('Керамика «Обжиг»', 'obzhig', 'Керамическая посуда', 'Вазы'),
];
