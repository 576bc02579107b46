// Plays a replay in the page, with controls. The page gives it `replay`, and the elements that it names below.
const FRAME_MS = 1000 / 60;
const LEAD_FRAMES = 180; // A rule's run opens this long before the moment that decided it.
const SETTLING_FRAMES = 60; // A longer jump leaves out the sound and particles until this close to its end.

export async function showReplay(bundle, replay) {
  const [runs, toggle, speed, position, readout] = ['run', 'toggle', 'speed', 'position', 'readout'].map((id) => document.getElementById(id));
  const [stage, failure, says] = ['game-engine', 'failure', 'says'].map((id) => document.getElementById(id));
  const still = Object.assign(document.createElement('canvas'), { id: 'still' });
  const failed = (error) => Object.assign(failure, { hidden: false, textContent: `⚠ ${error}` });
  const controls = bundle.boot({ seed: replay.seed, stepped: true, inputs: [], watcher: { failed } });
  let run, frame = 0, playing = false, owedMs = 0, lastMs;

  /** A run that threw ends in that frame, of which little may be drawn, so the one before it is shown. */
  function stepLast() {
    Object.assign(still, { width: stage.width, height: stage.height }).getContext('2d').drawImage(stage, 0, 0);
    controls.step(1);
    if (!failure.hidden) failure.before(still);
  }

  function skim() {
    stage.getContext('2d').clearRect(0, 0, stage.width, stage.height); // The browser then drops the drawing that it had put off.
    controls.skim();
  }

  function rewind() {
    failure.hidden = true;
    still.remove();
    controls.restart({ seed: run.seed ?? replay.seed, storage: run.storage, inputs: run.inputs });
    frame = 0;
  }

  function seek(wanted) {
    const target = Math.max(1, Math.min(wanted, run.frames));
    if (target < frame) rewind();
    for (; frame < target; frame++) {
      if (frame === run.frames - 1) stepLast();
      else if (frame < target - SETTLING_FRAMES && controls.skim) skim(); // A bundle stored by 0.1.0 cannot.
      else controls.step(1);
    }
    position.value = frame;
    readout.textContent = `${frame} / ${run.frames}`;
  }

  function setPlaying(on) {
    playing = on;
    toggle.textContent = on ? toggle.dataset.pause : toggle.dataset.play;
  }

  function open(name, at) {
    runs.value = name in replay.runs ? name : runs.options[0].value;
    run = replay.runs[runs.value];
    Object.assign(says, { hidden: !run.says, textContent: run.says ?? '' });
    position.max = run.frames;
    rewind();
    seek(at || (run.moment ?? 0) - LEAD_FRAMES);
    setPlaying(!at);
  }

  function openHash() {
    const wanted = new URLSearchParams(location.hash.slice(1));
    open(wanted.get('run'), Number(wanted.get('frame')));
  }

  function tick(nowMs) {
    if (playing) {
      owedMs += Math.min(100, nowMs - (lastMs ?? nowMs)) * Number(speed.value);
      seek(frame + Math.floor(owedMs / FRAME_MS));
      owedMs %= FRAME_MS;
      if (frame >= run.frames) setPlaying(false);
    }
    lastMs = nowMs;
    requestAnimationFrame(tick);
  }

  await controls.ready;
  runs.onchange = () => open(runs.value);
  position.oninput = () => {
    setPlaying(false);
    seek(Number(position.value));
  };
  toggle.onclick = () => {
    if (!playing && frame >= run.frames) seek(1);
    setPlaying(!playing);
  };
  addEventListener('hashchange', openHash);
  openHash();
  requestAnimationFrame(tick);
}
