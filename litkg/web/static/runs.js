// Asks before a rollback, and follows a run that is going.
for (const form of document.querySelectorAll("[data-confirm]")) {
  form.addEventListener("submit", (event) => confirm(form.dataset.confirm) || event.preventDefault());
}

const job = document.querySelector("#job[data-state=running]");
while (job) {
  await new Promise((wake) => setTimeout(wake, 1000));
  const progress = await fetch("/runs/progress").then((answer) => answer.json()).catch(() => null);
  if (!progress) continue;
  job.querySelector("pre").textContent = progress.text;
  if (progress.state !== "running") {
    location.reload();
    break;
  }
}
