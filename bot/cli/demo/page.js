// Added to simcord's script.

// simcord holds its place when messages arrive. A chat window follows the newest.
{
  const timeline = document.getElementById("channel-timeline");
  const messages = document.getElementById("channel-message-list");
  let newest = null;
  let following = true;
  let lastTop = 0;

  function follow() {
    following ||= messages.lastElementChild !== newest;
    newest = messages.lastElementChild;
    if (!following) return;
    timeline.scrollTop = timeline.scrollHeight;
    // simcord notes its place on this event, which the browser would send too late.
    timeline.dispatchEvent(new Event("scroll"));
  }

  timeline.addEventListener("scroll", () => {
    const atEnd = timeline.scrollHeight - timeline.scrollTop - timeline.clientHeight <= 1;
    following = atEnd || (following && timeline.scrollTop >= lastTop);
    lastTop = timeline.scrollTop;
  });
  new MutationObserver(follow).observe(messages, { childList: true, subtree: true });
  const sizes = new ResizeObserver(follow);
  sizes.observe(messages);
  sizes.observe(timeline);
}

// Discord suggests names before anything is typed. simcord waits for a key.
document.getElementById("channel-composer").addEventListener("focusin", ({ target }) => {
  if (target.matches("input[role=combobox]") && !target.value) target.dispatchEvent(new Event("input"));
});

document.title = "Soirée demo";
