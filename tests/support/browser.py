"""Open a page in headless Chromium, served from this process, and say what is wrong with it."""

import html
import json
import os
import re
import shutil
import subprocess
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

WIDTHS = {"desktop": 1280, "phone": 360}
_INSPECTOR = (
    "".join(f'<iframe src="page" width="{width}" height="800"></iframe>' for width in WIDTHS.values())
    + """<link rel="icon" href="data:,"><output></output><script>
onload = () => document.querySelector("output").textContent = JSON.stringify(Array.from(frames, frame => {
  const page = frame.document, all = selector => [...page.querySelectorAll(selector)];
  return {
    images: page.images.length,
    links: page.links.length,
    text: page.body.innerText,
    broken_images: all("img").filter(image => !image.naturalWidth).map(image => image.alt),
    broken_links: all("a").map(link => link.getAttribute("href"))
      .filter(to => to[0] != "#" || all(`[id="${to.slice(1)}"]`).length != 1),
    requests: frame.performance.getEntriesByType("resource").map(request => request.name),
    active: all("script, iframe, object, embed, form").map(element => element.tagName),
    too_wide: page.documentElement.scrollWidth > page.documentElement.clientWidth,
  };
}));
</script>"""
)
_QUIET = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --no-proxy-server"
)


def inspect_page(page):
    """What the browser finds, for each width."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    # The page's own policy would block a request, and so hide it.
    pages = {"/": _INSPECTOR, "/page": re.sub(r'<meta http-equiv="Content-Security-Policy".*?>', "", page)}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path in pages else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(pages.get(self.path, "").encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server, tempfile.TemporaryDirectory() as profile:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        command = [chromium, *_QUIET.split(), f"--user-data-dir={profile}", *["--no-sandbox"] * (os.geteuid() == 0)]
        command += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        command += ["--dump-dom", f"http://127.0.0.1:{server.server_port}/"]
        try:
            dom = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120).stdout
        finally:
            server.shutdown()
    found = json.loads(html.unescape(re.search("<output>(.*?)</output>", dom, re.DOTALL)[1]))
    return dict(zip(WIDTHS, found, strict=True))
