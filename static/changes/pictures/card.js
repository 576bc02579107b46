// One upload in the cropper: the studio opens it, and the creator says what of it to keep, and for what.

import { request } from "../requests.js";
import { Crop } from "./crop.js";

const SPRITE_SIDE = 512;
const BACKDROP_SIDE = 960;

export class Card {
  #shapeIsChosen = false;

  /** `settings` are the dialog's data attributes, and `token` is the form's CSRF token. */
  constructor(file, settings, token) {
    Object.assign(this, { file, settings, token });
    this.element = document.getElementById("crop-card").content.firstElementChild.cloneNode(true);
    this.crop = new Crop(this.element.querySelector("canvas"));
    this.part("name").textContent = this.element.ariaLabel = file.name;
    this.part("remove").addEventListener("click", () => this.element.remove());
    this.part("cut").addEventListener("change", () => (this.opening = this.open()));
    this.element.addEventListener("input", ({ target }) => {
      this.#shapeIsChosen ||= target === this.part("shape");
      this.#show();
    });
  }

  part(name) {
    return this.element.querySelector(`[data-${name}]`);
  }

  /** The chosen option: a picture of the game, the next message, or nothing yet. */
  get use() {
    return this.part("use").selectedOptions[0];
  }

  get isUsable() {
    return this.element.isConnected && Boolean(this.crop.image);
  }

  async open() {
    const [cut, problem] = [this.part("cut"), this.part("problem")];
    const body = new FormData();
    body.append("csrfmiddlewaretoken", this.token);
    body.append("picture", this.file);
    if (cut.checked) body.append("cut", "");
    cut.disabled = problem.hidden = true;
    try {
      if (this.file.size > this.settings.mostBytes) throw new Error(this.settings.tooLarge.replace("{name}", () => this.file.name));
      const image = Object.assign(new Image(), { src: await request(this.settings.openUrl, { method: "POST", body }) });
      await image.decode();
      this.crop.setImage(image);
      this.part("zoom").value = 1;
      this.#show();
    } catch (error) {
      Object.assign(problem, { textContent: error.message, hidden: false });
      cut.checked = !cut.checked;
    }
    cut.disabled = false;
    this.part("waiting").hidden = true;
    this.part("tools").hidden = !this.crop.image;
  }

  result() {
    return this.crop.result("backdrop" in this.use.dataset ? BACKDROP_SIDE : SPRITE_SIDE);
  }

  #show() {
    const { crop } = this;
    // A photo that becomes a figure starts as a circle.
    const isFigure = this.use.matches("[data-picture]:not([data-backdrop])");
    if (!this.#shapeIsChosen) this.part("shape").value = isFigure && !this.part("cut").checked && !crop.hasClearCorner() ? "circle" : "whole";
    crop.shape = this.part("shape").value;
    crop.zoom = Number(this.part("zoom").value);
    this.part("hint").hidden = crop.shape !== "outline";
    crop.draw();
  }
}
