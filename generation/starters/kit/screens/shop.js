// Coins, and upgrades to buy with them.
import { showMenu } from "./menus.js";
import { WORDS } from "../settings.js";

/** An upgrade is { id, name, note, image, prices }, with a price for each of its levels. */
export function createShop(ctx, upgrades, { coins = 0, save = false, onBuy } = {}) {
  const saved = (save && ctx.storage.get("kit.shop")) || {};
  let [purse, levels] = [Number.isFinite(saved.coins) ? saved.coins : coins, { ...saved.levels }];
  const pricesOf = (id) => upgrades.find((upgrade) => upgrade.id === id).prices;
  const keep = () => save && ctx.storage.set("kit.shop", { coins: purse, levels });

  function item({ id, name, note, image, prices }) {
    const price = shop.price(id);
    const label = prices.length > 1 ? `${name} ${shop.level(id)}/${prices.length}` : name;
    return { id, label, note, image, badge: price ?? WORDS.max, disabled: price === null || price > purse, onTap: () => shop.buy(id) };
  }

  const shop = {
    get coins() {
      return purse;
    },
    set coins(amount) {
      purse = amount;
      keep();
    },
    // A new version of the game may have fewer levels than were bought.
    level: (id) => Math.min(levels[id] || 0, pricesOf(id).length),
    price: (id) => pricesOf(id)[shop.level(id)] ?? null,
    spend(amount) {
      if (amount === null || !(amount <= purse)) return false;
      shop.coins -= amount;
      return true;
    },
    buy(id) {
      if (!shop.spend(shop.price(id))) return false;
      levels[id] = shop.level(id) + 1;
      keep();
      ctx.getEngine().audio.play("coin");
      onBuy?.(id);
      return true;
    },
    open: () => showMenu({ name: "shop", title: WORDS.shop, note: () => `${WORDS.coins} ${Math.floor(purse)}`, items: () => upgrades.map(item), stays: true }),
    reset() {
      levels = {};
      shop.coins = coins;
    },
    view() {
      const bought = {};
      for (const { id } of upgrades) bought[id] = shop.level(id);
      return { coins: purse, upgrades: bought };
    },
  };
  return shop;
}
