import { Circle, Edge, World } from "planck";
import {
  AIM_EASE,
  BOUNCE,
  DROP_Y,
  DROPPED_RANKS,
  FRICTION,
  GRAVITY,
  JAR,
  LARGEST,
  LINE_Y,
  PIXELS_A_METRE,
  POINTS,
  RANKS,
  RELOAD_MS,
  SMALLEST,
  SPILL_MS,
} from "./core.js";
import { between, clamp, createRound, point, steer } from "./kit.js";
import { render } from "./render.js";

const metres = (x, y) => ({ x: x / PIXELS_A_METRE, y: y / PIXELS_A_METRE });
const radiusOf = (rank) => Math.round(SMALLEST * (LARGEST / SMALLEST) ** (rank / (RANKS - 1)));
const insideJar = (x, rank) => clamp(x, JAR.left + radiusOf(rank), JAR.right - radiusOf(rank));

export default function createGame(ctx) {
  const round = createRound(ctx);
  const anyRank = () => Math.floor(ctx.random() * DROPPED_RANKS);
  let state;

  function reset() {
    const world = new World({ gravity: metres(0, GRAVITY) });
    const jar = world.createBody();
    const corners = [metres(JAR.left, -ctx.height), metres(JAR.left, JAR.floor), metres(JAR.right, JAR.floor), metres(JAR.right, -ctx.height)];
    corners.slice(1).forEach((corner, at) => jar.createFixture(new Edge(corners[at], corner)));
    // Bodies cannot be removed during a step, so pairs are only noted here.
    world.on("begin-contact", (contact) => {
      const [one, other] = [contact.getFixtureA(), contact.getFixtureB()].map((fixture) => fixture.getBody().getUserData());
      if (one && other && one.rank === other.rank) state.pairs.push([one, other]);
    });
    state = { world, balls: [], pairs: [], nextId: 1, aim: { x: ctx.width / 2 }, held: anyRank(), coming: anyRank(), reload: 0, aiming: false };
  }

  function add(rank, x, y) {
    const ball = { id: state.nextId++, rank, radius: radiusOf(rank), x: insideJar(x, rank), y: Math.min(y, JAR.floor - radiusOf(rank)), angle: 0, overMs: 0, bornAt: ctx.time() };
    ball.body = state.world.createBody({ type: "dynamic", position: metres(ball.x, ball.y), angularDamping: 1, userData: ball });
    ball.body.createFixture(new Circle(ball.radius / PIXELS_A_METRE), { density: 1, friction: FRICTION, restitution: BOUNCE });
    state.balls.push(ball);
  }

  function drop() {
    // Exactly above each other, balls would balance in a tower.
    add(state.held, state.aim.x + between(ctx, -1, 1), DROP_Y);
    Object.assign(state, { held: state.coming, coming: anyRank(), reload: RELOAD_MS });
    ctx.getEngine().audio.play("tap");
  }

  function merge(pair) {
    if (!pair.every((ball) => state.balls.includes(ball))) return;
    const [{ rank, x, y }, other] = pair;
    const middle = { x: (x + other.x) / 2, y: (y + other.y) / 2 };
    for (const { body } of pair) state.world.destroyBody(body);
    state.balls = state.balls.filter((ball) => !pair.includes(ball));
    if (rank + 1 < RANKS) add(rank + 1, middle.x, middle.y);
    round.award(middle, POINTS * (rank + 1));
  }

  function step(dt) {
    const { pointer, wasPressed } = ctx.getInput();
    steer(ctx, state.aim, AIM_EASE, dt);
    state.reload -= dt * 1000;
    state.aiming ||= pointer.pressed; // The tap that starts the game drops nothing.
    if (pointer.released && state.aiming) state.aim.x = pointer.x;
    if (((pointer.released && state.aiming) || wasPressed("Space")) && state.reload <= 0) drop();
    if (state.balls.length) state.world.step(dt, 4, 2);
    for (const ball of state.balls) {
      const { x, y } = ball.body.getPosition();
      Object.assign(ball, { x: x * PIXELS_A_METRE, y: y * PIXELS_A_METRE, angle: ball.body.getAngle() });
      ball.overMs = ball.y - ball.radius < LINE_Y ? ball.overMs + dt * 1000 : 0;
    }
    state.pairs.splice(0).forEach(merge);
    if (state.balls.some((ball) => ball.overMs >= SPILL_MS)) round.finish(false);
  }

  const heldBall = () => ({ rank: state.held, radius: radiusOf(state.held), x: Math.round(insideJar(state.aim.x, state.held)), y: DROP_Y });
  return {
    init: reset,
    update: (dt) => round.update(dt, reset, step),
    render: (g) => round.draw(g, () => render(g, ctx, state, heldBall())),
    destroy() {},
    _forensicsView: () => ({
      ...round.view(),
      held: heldBall(),
      coming: state.coming,
      canDrop: state.reload <= 0,
      balls: state.balls.map((ball) => ({ id: ball.id, rank: ball.rank, radius: ball.radius, ...point(ball) })),
    }),
  };
}
