// Picking a provider shows its address, and typing another address unpicks it.
const { provider, address } = document.querySelector("[name=provider]")?.form ?? {};
provider?.addEventListener("change", () => (address.value = provider.value));
address?.addEventListener("input", () => (provider.value = ""));

document.querySelector("[data-traits]")?.scrollIntoView({ block: "nearest" });
