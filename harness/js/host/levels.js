/** Returns a function to call after each frame. `onWon` is given each level that is won, as the contract has it. */
export function watchLevels(onWon) {
  let inPlay;
  return (phase, level, won) => {
    const wentOn = level === inPlay + 1;
    if (inPlay && (phase === 'gameover' ? won === true || (wentOn && won !== false) : wentOn)) onWon(inPlay);
    inPlay = phase === 'playing' ? level : undefined;
  };
}
