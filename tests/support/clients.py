"""Plain GTP and UCI clients, which talk to a real process through its pipes."""

import json
import queue
import re
import shutil
import subprocess
import sys
import sysconfig
import threading

PROXY = shutil.which("engine-proxy", path=sysconfig.get_path("scripts"))
PATIENCE = 120
AGREEABLE_ENGINE = [
    sys.executable,
    "-c",
    "import sys\nfor line in sys.stdin: word = line.split()[0]; print(f'={word * word.isdigit()} \\n', flush=True)",
]
"""Accepts every GTP command, and does nothing."""


def run_proxy(*words, **options):
    return subprocess.run([PROXY, *map(str, words)], capture_output=True, text=True, timeout=PATIENCE, **options)


class Process:
    def __init__(self, command, **options):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        self.process = subprocess.Popen([str(word) for word in command], **pipes | options)
        self.errors = []
        self._lines = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()
        if self.process.stderr:
            threading.Thread(target=self._read_errors, daemon=True).start()

    def _read(self):
        with self.process.stdout as stream:
            for line in stream:
                self._lines.put(line.decode(errors="replace").rstrip("\r\n"))
        self._lines.put(None)

    def _read_errors(self):
        with self.process.stderr as stream:
            for line in stream:
                self.errors.append(line.decode(errors="replace").rstrip("\r\n"))

    def send(self, *lines):
        self.process.stdin.write("".join(f"{line}\n" for line in lines).encode())
        self.process.stdin.flush()

    def line(self, patience=PATIENCE):
        line = self._lines.get(timeout=patience)
        if line is None:
            self._lines.put(None)
            raise EOFError("\n".join(self.errors[-5:]))
        return line

    def until(self, pattern, patience=PATIENCE):
        """The lines up to and including the first that matches."""
        lines = [self.line(patience)]
        while not re.match(pattern, lines[-1]):
            lines.append(self.line(patience))
        return lines

    def finish(self):
        """Ends the input, and returns the rest of the output."""
        self.process.stdin.close()
        lines = list(iter(lambda: self._lines.get(timeout=PATIENCE), None))
        self.process.wait(PATIENCE)
        return lines

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(PATIENCE)


class Gtp(Process):
    @classmethod
    def proxy(cls, engine, *flags, **options):
        return cls([PROXY, "gtp", *flags, "--", *engine], **options)

    def reply(self, patience=PATIENCE):
        return "\n".join(self.until("$", patience)[:-1])

    def ask(self, command, patience=PATIENCE):
        self.send(command)
        return self.reply(patience)

    def do(self, *commands):
        """Sends commands that must succeed, and returns the text of the last reply."""
        for command in commands:
            reply = self.ask(command)
            assert reply.startswith("="), f"{command}: {reply}"
        return reply[1:].strip()

    def explain(self, arguments=""):
        return json.loads(self.do(f"explain json {arguments}"))


class Uci(Process):
    @classmethod
    def proxy(cls, engine, *flags, **options):
        return cls([PROXY, "uci", *flags, "--", *engine], **options)

    def search(self, position, limit):
        self.send(f"position {position}", f"go {limit}")
        return self.until("bestmove")[-1].split()[1]

    def explanation(self):
        """Reads to the end of an explanation: its lines without their prefix."""
        prefix = "info string explain "
        return [line.removeprefix(prefix) for line in self.until(prefix + "done") if line.startswith(prefix)][:-1]

    def record(self):
        lines = self.explanation()
        assert lines[0].startswith("json "), lines
        return json.loads(lines[0].removeprefix("json "))

    def explain(self, arguments=""):
        self.send(f"explain json {arguments}")
        return self.record()
