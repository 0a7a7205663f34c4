// Conveniences only: every page and form works without this file.
const all = (selector) => document.querySelectorAll(selector);

// A page that answers a form, or holds typing, must not be reloaded.
let mayReload = !("posted" in document.body.dataset);
document.addEventListener("input", () => (mayReload = false));

function signInFromLink() {
  const form = document.getElementById("sign-in");
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (!form || !key) return;
  history.replaceState(null, "", location.pathname + location.search);
  form.elements.key.value = key;
  // Someone else's link must not swap a session for theirs unasked.
  if (!("signedIn" in form.dataset)) form.submit();
}

async function followRun() {
  const shown = document.querySelector("[data-live]");
  if (!shown) return;
  const reply = await fetch(shown.dataset.live).catch(() => null);
  if (reply?.ok || reply?.status === 404) {
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    const fresh = page.getElementById(shown.id);
    if (!fresh?.dataset.live && mayReload) return location.replace(withoutNotice());
    if (!fresh) return;
    if (!shown.contains(document.activeElement)) shown.replaceWith(fresh);
  }
  setTimeout(followRun, 1000);
}

function withoutNotice() {
  const url = new URL(location.href);
  url.searchParams.delete("done");
  url.hash = "";
  return url;
}

for (const button of all("[data-copy]")) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.previousElementSibling.textContent);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
}

// A form asks first if it says so, and a double click sends it once.
let isSending = false;
document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (isSending || (question && !confirm(question))) return event.preventDefault();
  isSending = true;
  if (event.target.id === "edits") hasEdits = false;
  setTimeout(() => (isSending = false), 2000); // the page stays after a download
});

// Leaving a page with unsaved edits asks first.
let hasEdits = false;
document.getElementById("edits")?.addEventListener("input", () => (hasEdits = true));
addEventListener("beforeunload", (event) => hasEdits && event.preventDefault());

// On a phone, the open tab may be out of view.
for (const tab of all(".tabs [aria-current]")) {
  tab.parentElement.scrollLeft = tab.offsetLeft - (innerWidth - tab.offsetWidth) / 2;
}

addEventListener("hashchange", signInFromLink);
signInFromLink();
setTimeout(followRun, 500);
