"""Headless Chromium, driven through the DevTools protocol on a pair of pipes."""

import base64
import json
import os
import pathlib
import subprocess
import tempfile
from typing import Any

FLAGS = [
    "--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync", "--disable-quic", "--remote-debugging-pipe",
    "--hide-scrollbars",
]


class Browser:
    """One tab. `problems` gathers its script errors, and all it fetches beyond the page itself."""

    def __init__(self) -> None:
        self.problems: list[str] = []
        self._profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._calls = 0
        self._session: dict[str, str] = {}
        self._unread = b""
        self._page = ""
        self._is_loaded = False
        # Chromium wants the pipes as descriptors 3 and 4, and does not start as root in a sandbox.
        self._process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", *FLAGS,
             f"--user-data-dir={self._profile.name}",
             *(["--no-sandbox"] if os.geteuid() == 0 else [])],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0)
        tab = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **tab)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")

    def close(self) -> None:
        with self._process:
            self._process.terminate()
        self._profile.cleanup()

    def _receive(self) -> Any:
        assert self._process.stdout
        while b"\0" not in self._unread:
            chunk = self._process.stdout.read(1 << 20)
            if not chunk:
                raise RuntimeError("Chromium has ended")
            self._unread += chunk
        text, self._unread = self._unread.split(b"\0", 1)
        message = json.loads(text)
        event = message.get("method")
        if event == "Page.loadEventFired":
            self._is_loaded = True
        elif event == "Network.requestWillBeSent":
            url = message["params"]["request"]["url"]
            if url != self._page and not url.startswith("data:"):
                self.problems.append(url)
        elif event in ("Runtime.exceptionThrown", "Log.entryAdded"):
            self.problems.append(json.dumps(message["params"]))
        return message

    def call(self, method: str, **params: object) -> Any:
        assert self._process.stdin
        self._calls += 1
        request = {"id": self._calls, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        while (message := self._receive()).get("id") != self._calls:
            pass
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def open(self, page: pathlib.Path, width: int = 1100, scheme: str = "light") -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=800,
                  deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": scheme}])
        self._page = page.resolve().as_uri()
        self._is_loaded = False
        self.call("Page.navigate", url=self._page)
        while not self._is_loaded:
            self._receive()
        self.settle()

    def value(self, expression: str) -> Any:
        result = self.call("Runtime.evaluate", expression=expression, returnByValue=True,
                           awaitPromise=True)
        if "exceptionDetails" in result:
            raise RuntimeError(f"{expression}: {result['result'].get('description')}")
        return result["result"].get("value")

    def settle(self) -> None:
        """Waits until the page has been drawn again."""
        self.value("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

    def of(self, selector: str, member: str) -> Any:
        return self.value(f"document.querySelector({json.dumps(selector)}).{member}")

    def texts(self, selector: str) -> list[str]:
        found = f"document.querySelectorAll({json.dumps(selector)})"
        return list(self.value(f"[...{found}].map(element => element.textContent)"))

    def click(self, selector: str, right_by: float = 0) -> None:
        """Clicks with the mouse, so many pixels right of the element's middle."""
        self.of(selector, "scrollIntoView({block: 'nearest', inline: 'nearest'})")
        box = self.of(selector, "getBoundingClientRect().toJSON()")
        for kind, buttons in (("mousePressed", 1), ("mouseReleased", 0)):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", buttons=buttons,
                      clickCount=1, x=box["x"] + box["width"] / 2 + right_by,
                      y=box["y"] + box["height"] / 2)
        self.settle()

    def press(self, *keys: str) -> None:
        for key in keys:
            self.call("Input.dispatchKeyEvent", type="keyDown", key=key,
                      text=key if len(key) == 1 else "")
            self.call("Input.dispatchKeyEvent", type="keyUp", key=key)

    def screenshot(self, file: pathlib.Path, most_height: int = 2000) -> None:
        size = self.of("html", "getBoundingClientRect().toJSON()")
        clip = {"x": 0, "y": 0, "width": size["width"],
                "height": min(size["height"], most_height), "scale": 1}
        shot = self.call("Page.captureScreenshot", clip=clip, captureBeyondViewport=True)
        file.write_bytes(base64.b64decode(shot["data"]))
