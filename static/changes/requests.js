// The page's requests, and a refusal shown beside the form that it is about.

/** The answer's text. It throws an Error whose message is fit to show. */
export async function request(url, options) {
  const response = await fetch(url, { redirect: "error", ...options }).catch(() => null);
  const text = await response?.text().catch(() => null);
  if (response?.ok && text !== null) return text;
  const explained = text && response.headers.get("Content-Type")?.startsWith("text/plain");
  throw new Error(explained ? text : document.getElementById("chat-log").dataset.offline);
}

/** Post a form's data, and say whether it was accepted. */
export async function post(form, url, body) {
  const problem = form.querySelector('[role="alert"]');
  const error = await request(url, { method: "POST", body }).then(() => null, (error) => error);
  Object.assign(problem, { textContent: error?.message ?? "", hidden: !error });
  return !error;
}
