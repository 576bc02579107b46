// The host's own buttons, and the stage's place beside them. They never cover it while it is played.
const STRIP = 36;
const WORDS = {
  en: {
    pause: 'Pause', resume: 'Resume', mute: 'Mute', erase: 'Erase saved progress', confirm: 'Press again to erase it for good',
    unsaved: 'This browser has no room to save your progress.',
  },
  zh: { pause: '暂停', resume: '继续', mute: '静音', erase: '清除存档', confirm: '再按一次，永久清除', unsaved: '浏览器空间不足，无法保存进度。' },
};
const SPEAKER = 'M4 9v6h4l5 4V5L8 9z';
const ICONS = { pause: 'M8 5v14M16 5v14', resume: 'M8 5v14l11-7z', sound: `${SPEAKER}M17 8q3 4 0 8`, muted: `${SPEAKER}M17 9l5 6m0-6l-5 6` };
const STYLE = `
#game-engine{left:var(--left)!important;top:var(--top)!important;width:var(--width)!important;height:var(--height)!important;transform:none!important;outline:0}
#game-host{position:fixed;z-index:1;color:#fff;font:15px system-ui,sans-serif}
#game-host [hidden]{display:none}
#game-host button{border:0;padding:7px;background:none;color:inherit;font:inherit;cursor:pointer}
#game-host svg{display:block;width:22px;fill:none;stroke:#ccc;stroke-width:2.2;stroke-linecap:round;stroke-linejoin:round}
#game-host>div{position:fixed;display:flex}
#game-paused{left:var(--left);top:var(--top);width:var(--width);height:var(--height);background:#000a}
#game-paused>:first-child{flex:1}
#game-paused svg{width:72px;margin:auto;fill:#fff;stroke:#fff}
#game-host #game-paused>:last-child{position:absolute;left:50%;bottom:12px;width:max-content;transform:translate(-50%);padding:12px;border-radius:8px;background:#333}
#game-host p{position:fixed;left:0;right:0;bottom:0;margin:0;padding:6px;background:#7a1420;text-align:center;pointer-events:none}`;

const icon = (name) => `<svg viewBox="0 0 24 24"><path d="${ICONS[name]}"/></svg>`;

/** The strip goes above the stage, or to its right if that leaves the stage clearly larger. */
function place(width, height, strip) {
  const scaleIn = (across, down) => Math.max(0, Math.min(across / width, down / height));
  const above = scaleIn(innerWidth, innerHeight - strip), beside = scaleIn(innerWidth - strip, innerHeight);
  const isAbove = above * 1.05 >= beside, scale = isAbove ? above : beside, box = { width: width * scale, height: height * scale };
  box.left = Math.min((innerWidth - box.width) / 2, innerWidth - box.width - (isAbove ? 0 : strip));
  box.top = Math.max((innerHeight - box.height) / 2, isAbove ? strip : 0);
  return { box, scale, isAbove };
}

/** `on` has what the buttons do, and `resize`, which is given the screen's pixels to one of the stage's. */
export function addButtons(canvas, width, height, withStrip, on) {
  const words = /^zh/i.test(document.documentElement.lang || navigator.language) ? WORDS.zh : WORDS.en;
  const root = Object.assign(document.createElement('div'), { id: 'game-host' });
  root.innerHTML = `<style>${STYLE}</style><div><button></button><button></button></div>`
    + `<div id="game-paused" hidden><button>${icon('resume')}</button><button></button></div><p role="alert" hidden>${words.unsaved}</p>`;
  const [, strip, cover, warning] = root.children, [pause, mute, resume, erase] = root.querySelectorAll('button');
  const label = (button, text) => button.setAttribute('aria-label', (button.title = text));
  label(mute, words.mute);
  label(resume, words.resume);
  strip.hidden = !withStrip;
  pause.onclick = resume.onclick = on.pause;
  mute.onclick = on.mute;
  erase.onclick = () => (erase.textContent === words.erase ? (erase.textContent = words.confirm) : on.erase());
  // A button that kept the focus after a click would take the game's Space and Enter.
  root.onclick = (event) => event.detail && root.querySelector(':focus')?.blur();
  // Tab must be able to stop on the game itself, past the buttons.
  canvas.tabIndex = 0;
  canvas.before(root);

  function layOut() {
    const { box, scale, isAbove } = place(width, height, withStrip ? STRIP : 0), right = box.left + box.width;
    for (const name in box) document.documentElement.style.setProperty(`--${name}`, `${box[name]}px`);
    strip.style.cssText = isAbove ? `left:${right - 2 * STRIP}px;top:${box.top - STRIP}px` : `left:${right}px;top:${box.top}px;flex-direction:column`;
    on.resize(scale * devicePixelRatio);
  }
  addEventListener('resize', layOut);
  layOut();

  return {
    warnUnsaved: (unsaved) => (warning.hidden = !unsaved),

    show({ paused, muted, hasSave }) {
      pause.innerHTML = icon(paused ? 'resume' : 'pause');
      mute.innerHTML = icon(muted ? 'muted' : 'sound');
      label(pause, paused ? words.resume : words.pause);
      mute.setAttribute('aria-pressed', muted);
      cover.hidden = !paused;
      Object.assign(erase, { hidden: !hasSave, textContent: words.erase });
    },
  };
}
