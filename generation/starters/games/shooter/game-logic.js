import {
  BOSS_EVERY,
  BOSS_HEALTH,
  BOSS_SCALE,
  ENEMY_SIZE,
  ENEMY_SPEED,
  ENEMY_WEAVE,
  HERO_SIZE,
  HERO_Y,
  HIT_REACH,
  RELOAD_SECONDS,
  ROUND_MS,
  SHOT_SPEED,
  SPAWN_SECONDS,
  WEAVE_LENGTH,
} from "./core.js";
import { between, createRound, distance, point } from "./kit.js";
import { render } from "./render.js";

export default function createGame(ctx) {
  const round = createRound(ctx, { limitMs: ROUND_MS, minScore: 1, combo: true });
  const { audio, particles } = ctx.getEngine();
  const hero = { x: ctx.width / 2, y: HERO_Y };
  let state;

  function reset() {
    state = {
      hero,
      aim: { x: hero.x, y: ctx.height / 2 },
      enemies: [],
      shots: [],
      spawned: 0,
      fired: 0,
      untilSpawn: 0,
      reload: RELOAD_SECONDS,
      firedAt: -Infinity,
    };
  }

  function spawn() {
    const boss = ++state.spawned % BOSS_EVERY === 0;
    const fromX = between(ctx, 0, ctx.width);
    const health = boss ? BOSS_HEALTH : 1;
    state.enemies.push({
      id: state.spawned,
      fromX,
      x: fromX,
      y: 0,
      size: ENEMY_SIZE * (boss ? BOSS_SCALE : 1),
      health,
      worth: health,
      hitAt: -Infinity,
    });
    state.untilSpawn = SPAWN_SECONDS;
  }

  function fire() {
    const angle = Math.atan2(state.aim.y - hero.y, state.aim.x - hero.x);
    state.shots.push({ id: ++state.fired, ...hero, angle });
    Object.assign(state, { reload: RELOAD_SECONDS, firedAt: ctx.time() });
    audio.play("tap");
  }

  /** Returns whether the shot flies on. */
  function moveShot(shot, dt) {
    shot.x += Math.cos(shot.angle) * SHOT_SPEED * dt;
    shot.y += Math.sin(shot.angle) * SHOT_SPEED * dt;
    const enemy = state.enemies.find((other) => other.health > 0 && distance(other, shot) < other.size * HIT_REACH);
    if (!enemy) return shot.y > 100 && distance(shot, hero) < ctx.height;
    enemy.hitAt = ctx.time();
    if (--enemy.health === 0) round.award(enemy, enemy.worth);
    else particles.burst({ x: shot.x, y: shot.y, color: "#ffffff", count: 4 });
    return false;
  }

  function step(dt) {
    const { pointer } = ctx.getInput();
    const pacedDt = dt * round.pace();
    state.aim = point(pointer);
    if ((state.reload -= dt) <= 0 && (pointer.down || pointer.pressed)) fire();
    if ((state.untilSpawn -= pacedDt) <= 0) spawn();
    state.shots = state.shots.filter((shot) => moveShot(shot, dt));
    for (const enemy of state.enemies) {
      enemy.y += ENEMY_SPEED * pacedDt;
      enemy.x =
        enemy.fromX +
        (hero.x - enemy.fromX) * (enemy.y / hero.y) +
        ENEMY_WEAVE * Math.sin(enemy.y / WEAVE_LENGTH + enemy.fromX);
      if (enemy.health > 0 && enemy.y > hero.y - HERO_SIZE / 2) {
        enemy.health = 0;
        round.hurt(enemy);
      }
    }
    state.enemies = state.enemies.filter((enemy) => enemy.health > 0);
  }

  return {
    init: reset,
    update: (dt) => round.update(dt, reset, step),
    render: (g) => round.draw(g, () => render(g, ctx, round, state)),
    destroy() {},
    _forensicsView: () => ({
      ...round.view(),
      aim: state.aim,
      enemies: state.enemies.filter((enemy) => enemy.y > ctx.height / 4).map(point),
      attackers: state.enemies.map(({ id, x, y, size, health, worth }) => ({ id, x, y, size, health, worth })),
      shots: state.shots.map((shot) => ({ id: shot.id, ...point(shot) })),
    }),
  };
}
