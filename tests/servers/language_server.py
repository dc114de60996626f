"""As much of an editor as it takes to use `traj?` through `lake serve`."""

import json
import subprocess
from itertools import count

from leantraj._util.processes import OwnedProcess
from leantraj.lean.workspace import find_project_root


class Editor:
    def __init__(self, lake, file, env):
        root, pipe = find_project_root(file), subprocess.PIPE
        self.process = OwnedProcess([lake, "serve"], cwd=root, env=env, stdin=pipe, stdout=pipe)
        self.text, self.diagnostics = "", []
        self._uri, self._version, self._ids = file.as_uri(), 0, count()
        self._request("initialize", {"processId": None, "rootUri": None, "capabilities": {}})
        self._send(method="initialized", params={})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.close()

    def type(self, text):
        """Replace the text of the file, without saving it."""
        self.text, self._version = text, self._version + 1
        document = {"uri": self._uri, "version": self._version}
        if self._version == 1:
            opened = document | {"languageId": "lean4", "text": text}
            self._send(method="textDocument/didOpen", params={"textDocument": opened})
        else:
            change = {"textDocument": document, "contentChanges": [{"text": text}]}
            self._send(method="textDocument/didChange", params=change)

    def messages(self, worst=3):
        """Waits for Lean. The severities are 1 for errors, 2 for warnings and 3 for information."""
        document = {"uri": self._uri, "version": self._version}
        self._request("textDocument/waitForDiagnostics", document)
        return [each["message"] for each in self.diagnostics if each["severity"] <= worst]

    def actions(self, word="traj?"):
        """The title and the edit of each code action at the last `word`."""
        self.messages()
        lines = self.text[: self.text.rindex(word)].split("\n")
        place = {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}
        query = {
            "textDocument": {"uri": self._uri},
            "range": {"start": place, "end": place},
            "context": {"diagnostics": []},
        }
        found = self._request("textDocument/codeAction", query)
        return [(each["title"], each["edit"]["documentChanges"][0]["edits"][0]) for each in found]

    def applied(self, edit):
        lines = [line.encode("utf-16-le") for line in self.text.splitlines(keepends=True)]
        start, end = (
            len(b"".join(lines[: place["line"]])) + 2 * place["character"]
            for place in (edit["range"]["start"], edit["range"]["end"])
        )
        units = b"".join(lines)
        return units[:start].decode("utf-16-le") + edit["newText"] + units[end:].decode("utf-16-le")

    def _send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def _request(self, method, params):
        number = next(self._ids)
        self._send(id=number, method=method, params=params)
        while True:
            length = int(self.process.stdout.readline().partition(b":")[2])
            message = json.loads(self.process.stdout.read(length + 2))
            if message.get("method") == "textDocument/publishDiagnostics":
                self.diagnostics = message["params"]["diagnostics"]
            elif "method" not in message and message["id"] == number:
                return message["result"]
